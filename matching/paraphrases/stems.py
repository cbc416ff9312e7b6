"""Text as a paraphrase keeps it: the stems of its words, in any order, each with a weight."""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.packing import packed
from ..kernels.words import Words, words_of
from ..normalising.formulas import NUMBER_WORDS
from ..targets.information import SIGN, frequencies

GLUE = 6.0  # bits that every word loses, so that `the` and `of`, which any rewording changes, weigh nothing
_LETTERS = 5  # of a stem
_ENDING = re.compile(r"(?<=...)(?:ing|ies|ied|e[ds]?|(?<!s)s|ly|y)$")
AMOUNTS = NUMBER_WORDS | {"twice": "2", "double": "2", "thrice": "3", "triple": "3", "dozen": "12"}


class Stems(NamedTuple):
    """One for each of some words."""

    codes: NDArray[np.int64]
    bits: NDArray[np.float32]  # in the language at large


def stems_of(words: Words) -> Stems:
    hashes, firsts, places = np.unique(words.hashes, return_index=True, return_inverse=True)
    key, starts, ends = words.key.tobytes(), words.starts[firsts], words.starts[firsts + 1]
    codes = [_code(key[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    bits = np.minimum(frequencies()[0].of(hashes), GLUE + SIGN * (ends - starts).astype(np.float32))
    return Stems(np.array(codes, np.int64)[places], bits[places])


def words_in(texts: list[str]) -> Words:
    return words_of(*packed([text.encode("utf-8", "replace") for text in texts]))


@lru_cache(maxsize=1 << 16)
def _code(key: bytes) -> int:
    word = key.decode("latin-1")
    word = AMOUNTS.get(word, word)
    return zlib.crc32((word if word.isdigit() else _ENDING.sub("", word)[:_LETTERS]).encode())
