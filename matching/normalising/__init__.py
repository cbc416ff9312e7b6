"""One form for what can be written in several: words, numbers, formulas and labels. Both sides go through it."""
