"""The sentence that the seeds hold."""

WORDS = ("Ann", "Lee", "sees", "the", "dog", ".")
POS, NER = ("PROPN", "PROPN", "VERB", "DET", "NOUN", "PUNCT"), ("B-PER", "I-PER", "O", "O", "B-MISC", "O")
TEXT = " ".join(WORDS)
