"""A worked solution, or code: it counts when most of the reference text is there."""

import re

from ...core.sentences import ANSWER, Item
from .records import Answer, Record

_MOST = 0.6  # of its runs of words
_RUN = 4
_WORD = re.compile(r"[^\W_]+|[-+*/^<>]")
_PASSED_OVER = re.compile(r"<<[^<>]*>>|</?[a-z]+(?: [^<>]*)?>")  # GSM8K's calculations, and markup


def _runs(text: str, size: int) -> dict[tuple[str, ...], tuple[int, int]]:
    words = list(_WORD.finditer(_PASSED_OVER.sub(lambda match: " " * len(match[0]), text)))
    lowered = [word[0].lower() for word in words]
    firsts = range(len(words) - size, -1, -1)
    return {
        tuple(lowered[first : first + size]): (words[first].start(), words[first + size - 1].end()) for first in firsts
    }


def _shared(reference: str, text: str) -> tuple[float, list[tuple[int, int]]]:
    """The share of a reference's runs of words that a text has, and where."""
    size = min(len(_WORD.findall(reference)), _RUN)
    if not size:
        return 0.0, []
    own, found = _runs(reference, size), _runs(text, size)
    places = [found[run] for run in own if run in found]
    return len(places) / max(len(own), 1), places


def has_most_of(reference: str, text: str) -> bool:
    """For a long passage, only a part of which is in a record's reach."""
    return any(_shared(part, text)[0] >= _MOST for part in (reference[:500], reference[-500:]))


def read_solution(item: Item, record: Record) -> Answer | None:
    share, places = _shared(item.solution, record.text) if item.solution else (0.0, [])
    return Answer(ANSWER, True, share, [record.mark(*place) for place in places]) if share >= _MOST else None
