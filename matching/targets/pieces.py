"""Cutting a long text into pieces. Each is found alone, so no length is special and their order does not matter."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...core.rules import SHORTEST_SENTENCE
from ..kernels.words import Words

_AT_LINE, _AT_SENTENCE, _ANYWHERE = 12, 30, 80  # the words after which a piece ends there
_BREAK = re.compile(r"(\n\s*\n)|(\n)|[.?!] (?!\s*\n)|。|？|！".encode())


def may_have_several(words: Words) -> NDArray[np.bool_]:
    """Which texts are long enough to cut. Most are not."""
    return np.diff(words.firsts) >= 2 * _AT_LINE


def pieces_of(words: Words, text: int, has_gaps: bool) -> Iterator[tuple[int, int]]:
    """The first word and the stop of each piece of one of the texts.

    Each is long enough to search for, unless the text `has_gaps`: blank lines where something was taken out.
    """
    first, stop = words.firsts[text : text + 2].tolist()
    start, end = words.offsets[text : text + 2].tolist()
    breaks = list(_BREAK.finditer(words.text[start:end].tobytes()))
    cuts = first + np.searchsorted(words.places[first:stop], np.array([start + one.end() for one in breaks], np.uint32))
    for cut, found in zip([*cuts.tolist(), stop], [*breaks, None], strict=True):
        while cut - first > _ANYWHERE:
            yield first, (first := first + _ANYWHERE // 2)
        if not found or (has_gaps and found[1]):
            is_end = cut > first
        else:
            letters = min(words.starts[cut] - words.starts[first], words.starts[stop] - words.starts[cut])
            fewest = _AT_LINE if found[1] or found[2] else _AT_SENTENCE
            is_end = cut - first >= fewest and stop - cut >= _AT_LINE and letters >= SHORTEST_SENTENCE
        if is_end:
            yield first, (first := cut)
