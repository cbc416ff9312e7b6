"""The compiled steps of matching: folding text into words, seeding, and aligning."""
