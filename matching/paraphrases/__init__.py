"""A second source of candidates: items in other words, or in another language."""
