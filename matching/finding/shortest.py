"""Sentences too short to search for alone are looked for near other copies, whose neighbours they may be."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from .. import deciding
from ..kernels.words import Words
from ..targets.targets import Targets
from .index import Candidate, Index
from .places import Place, place_of

_AROUND_LONG, _AROUND_SHORT = 2000, 40  # words on each side of a copy
_LONG = 135  # the gains of a long copy
_NEARLY_LONG = 18  # folded characters
_PROSE_BEFORE, _LINE_END = re.compile(rb"[\w,] $"), re.compile(rb"[\n\t\"'|<]|\\n")


class _Lead(NamedTuple):
    """A copy near which the shortest sentences are looked for."""

    rows: list[int]
    first: int  # a word
    stop: int
    gain: int
    reach: int


def shortest_near(
    document: range, places: list[Place], runs: list[tuple[int, int]], words: Words, index: Index, targets: Targets
) -> list[Place]:
    """`runs` are the first row and word of short sentences that are long together."""
    leads = defaultdict(list)  # by dataset
    for place in places:
        if not targets.is_item[targets.row_of[place.target]]:
            is_long = place.gain >= _LONG
            reach = _AROUND_LONG if is_long else _AROUND_SHORT
            leads[targets.dataset_of(place.target)].append(_Lead(targets.owners(place.target), *place[2:], reach))
    for row, word in runs:
        leads[int(targets.dataset[row])].append(_Lead([row], word, word, _LONG, _AROUND_LONG))
    found = []
    for dataset, own in leads.items():
        is_crowd = len({lead.rows[0] // deciding.NEARBY for lead in own}) >= deciding.CROWD
        own = [lead._replace(reach=_AROUND_LONG) for lead in own] if is_crowd else own
        rows = np.add.outer(
            [row for lead in own for row in lead.rows], np.arange(-deciding.NEARBY, deciding.NEARBY + 1)
        )
        near = None if is_crowd else targets.first_equal[rows.clip(0, targets.rows - 1)]
        candidates = [
            one for span in _merged(own, document) for one in index.shortest_sentences(words, *span, [dataset], near)
        ]
        # The commonest words are sentences too. Most of their places touch no other copy, and fill no line.
        candidates.sort(key=attrgetter("first"))
        kept = _chained(((one.first, one.stop, one) for one in candidates), {lead.stop for lead in own})
        kept |= _chained(((one.stop, one.first, one) for one in candidates[::-1]), {lead.first for lead in own})
        if any(lead.reach == _AROUND_LONG for lead in own):
            found += [one for one in candidates if one in kept or _stands_out(one, document, words, index)]
        elif sum(lead.gain for lead in own) + sum({one.first: one.gain for one in kept}.values()) >= _LONG:
            found += sorted(kept)
    return _as_places(found, targets)


def shortest_anywhere(
    document: range, datasets: Sequence[int], words: Words, index: Index, targets: Targets
) -> list[Place]:
    """For a document that is known to stand among copies, or to be made of annotated sentences."""
    candidates = index.shortest_sentences(words, document.start, document.stop, datasets)
    return _as_places([one for one in candidates if _stands_out(one, document, words, index)], targets)


def _as_places(candidates: list[Candidate], targets: Targets) -> list[Place]:
    return [place_of(int(targets.target_of_piece[one.piece]), [one]) for one in candidates]


def _chained(candidates: Iterable[tuple[int, int, Candidate]], edges: set[int]) -> set[Candidate]:
    """Of candidates with their near and far ends, those that touch an edge, or another that does."""
    chained = set()
    for near, far, one in candidates:
        if near in edges:
            chained.add(one)
            edges.add(far)
    return chained


def _stands_out(candidate: Candidate, document: range, words: Words, index: Index) -> bool:
    """Whether it is nearly long enough to search for, or may fill a line."""
    if index.lengths[candidate.piece] >= _NEARLY_LONG:
        return True
    start, last, after = (int(words.places[word]) for word in (candidate.first, candidate.stop - 1, candidate.stop))
    if candidate.first > document.start and _PROSE_BEFORE.search(words.text[start - 2 : start].tobytes()):
        return False
    return candidate.stop == document.stop or bool(_LINE_END.search(words.text[last:after].tobytes()))


def _merged(leads: list[_Lead], document: range) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for first, stop in sorted((first - reach, stop + reach) for _, first, stop, _, reach in leads):
        if ranges and first <= ranges[-1][1]:
            first, stop = ranges[-1][0], max(ranges.pop()[1], stop)
        ranges.append((max(first, document.start), min(stop, document.stop)))
    return ranges
