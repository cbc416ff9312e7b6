"""Cutting a long text into pieces. Each is found alone, so no length is special and their order does not matter."""

import re
from collections.abc import Iterator

import numpy as np

from ..kernels.words import Words

# After so many words, a piece ends at the next blank line, line end, sentence end, or word.
_AT_BLANK_LINE, _AT_LINE, _AT_SENTENCE, _ANYWHERE = 1, 12, 30, 80
_BREAK = re.compile(r"(\n\s*\n)|(\n)|[.?!] (?!\s*\n)|。|？|！".encode())


def pieces_of(words: Words, text: int) -> Iterator[tuple[int, int]]:
    """The first word and the stop of each piece of one of the texts."""
    first, stop = words.firsts[text : text + 2].tolist()
    start, end = words.offsets[text : text + 2].tolist()
    breaks = list(_BREAK.finditer(words.text[start:end].tobytes()))
    cuts = first + np.searchsorted(words.places[first:stop], np.array([start + one.end() for one in breaks], np.uint32))
    fewest = [_AT_BLANK_LINE if one[1] else _AT_LINE if one[2] else _AT_SENTENCE for one in breaks]
    for cut, least in zip([*cuts.tolist(), stop], [*fewest, 1], strict=True):
        while cut - first > _ANYWHERE:
            yield first, (first := first + _ANYWHERE // 2)
        if cut - first >= least and (stop - cut >= min(least, _AT_LINE) or cut == stop):
            yield first, (first := cut)


def may_have_several(words: Words, has_blank_line: list[bool]) -> np.ndarray:
    """Which texts `pieces_of` may cut. Most are too short for that."""
    return (np.diff(words.firsts) >= 2 * _AT_LINE) | np.array(has_blank_line, bool)
