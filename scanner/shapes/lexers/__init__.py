"""A module for each notation. Each turns text into groups of rows, and leaves it to others to find sentences there."""
