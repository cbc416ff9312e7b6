"""Where a sentence's words stand in a copy of it, and the gaps around them, in which labels may stand."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from ....core.sentences import Sentence
from ...normalising.documents import Span
from ..copies import Copy

_REACH, _ELEMENT_REACH = 30, 200  # characters before the first word and after the last; more where an element follows


class Layout(NamedTuple):
    places: list[Span | None]  # of each word, with the punctuation that is a part of it
    gaps: list[Span]  # before, between and after the words that have a place


def layout_of(sentence: Sentence, copy: Copy) -> Layout:
    places = _places(sentence, copy)
    placed = [place for place in places if place]
    return Layout(places, _gaps(copy.document.text, placed) if placed else [])


def _places(sentence: Sentence, copy: Copy) -> list[Span | None]:
    places: list[Span | None] = [None] * len(sentence.words)
    if copy.target.text != " ".join(sentence.words):  # the copy is of the sentence as it was written
        return places
    starts, word = list(accumulate([len(word) + 1 for word in sentence.words], initial=0)), 0
    for (start, end, _), place in zip(copy.target.words, copy.places, strict=True):
        if place:
            while starts[word + 1] <= start:
                word += 1
            begun = places[word]
            places[word] = begun[0] if begun else place[0] - start + starts[word], place[1] + starts[word + 1] - 1 - end
    return places


def _gaps(text: str, placed: list[Span]) -> list[Span]:
    """The outer two end with their lines, unless each word has several lines of its own."""
    inner = [(left[1], right[0]) for left, right in pairwise(placed)]
    start, end = placed[0][0], placed[-1][1]
    reach = max([_ELEMENT_REACH if text.startswith("<", end + 1) else _REACH] + [right - left for left, right in inner])
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    if not (
        all("\n" in text[slice(*gap)] for gap in inner) and any(text[slice(*gap)].count("\n") > 1 for gap in inner)
    ):
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    return [(start - len(before), start), *inner, (end, end + len(after))]
