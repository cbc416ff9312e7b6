"""Telling running text from names, numbers and labels."""

import re
from collections.abc import Sequence

# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no spaces between words.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_WORD = re.compile(f"[{_UNSPACED}]{{1,2}}")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_END = re.compile(r"""[.?!…。？！؟।۔።։။។]["'”’»」)\s]*$""")
_FEWEST_WORDS = 4


def words_of(text: str) -> list[str]:
    """The words that have a letter. Where a script has no spaces, two characters count as a word."""
    spaced = text if text.isascii() else _UNSPACED_WORD.sub(r" \g<0> ", text)
    return [word for word in spaced.split() if _LETTER.search(word)]


def is_prose(text: str) -> bool:
    return len(words_of(text[:500])) >= _FEWEST_WORDS


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-20:]))


def are_prose(texts: Sequence[str]) -> bool:
    """Whether most of the texts are running text."""
    return 2 * sum(map(is_prose, texts)) > len(texts)
