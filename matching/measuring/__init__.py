"""Measuring what stands at each place, and around it, into its evidence."""
