"""Holding each block back until the records after it are known, so that no level depends on where a block ends."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...core.packing import packed
from ...matching import deciding
from ...matching.finding.shortest import wanted_near
from ...matching.measuring.matches import Match, best_of_each
from ...matching.measuring.neighbours import count_around, within
from ...matching.search import Search
from .block_scan import Scanned

_RECORD_BYTES = 100_000  # a record counts once more for every so many, which bounds what is held
_LINE = attrgetter("line")


class _Held(NamedTuple):
    scanned: Scanned
    places: list[int]  # of its records, counted in records. The `line` of a match is its record's place.


def with_neighbours(blocks: Iterable[Scanned], search: Search) -> Iterator[tuple[Scanned, list[tuple[int, Match]]]]:
    """Each block, with the best match of each sentence in each of its documents, by the document's line."""
    waiting: deque[_Held] = deque()
    anchors: list[Match] = []  # what their own documents expose
    skipped = 0
    for scanned in blocks:
        more = np.diff(scanned.block.offsets) // _RECORD_BYTES
        places = (np.arange(len(more)) + scanned.block.first_line + skipped + np.cumsum(more) - more // 2).tolist()
        skipped += int(more.sum())
        for match in scanned.matches:
            match.line = places[match.line]
        anchors += [match for match in scanned.matches if match.is_exposed]
        waiting.append(_Held(scanned, places))
        while waiting and waiting[0].places[-1] + deciding.NEARBY <= scanned.block.last_line + skipped:
            yield _settled(held := waiting.popleft(), anchors, search)
            del anchors[: bisect_left(anchors, held.places[-1] - deciding.NEARBY, key=_LINE)]
    yield from (_settled(held, anchors, search) for held in waiting)


def _settled(held: _Held, anchors: list[Match], search: Search) -> tuple[Scanned, list[tuple[int, Match]]]:
    matches = held.scanned.matches
    if anchors:
        matches = [*matches, *_shortest(held, anchors, search)]
        count_around(matches, anchors, search.targets)
    # What is too short to search for everywhere is in doubt anyway, so to see it is no news.
    kept = (one for one in matches if one.is_exposed or not search.targets.is_too_short[one.row] or one.is_passage)
    first_line = held.scanned.block.first_line
    return held.scanned, [(first_line + bisect_left(held.places, one.line), one) for one in best_of_each(kept)]


def _shortest(held: _Held, anchors: list[Match], search: Search) -> Iterator[Match]:
    """The shortest sentences that leaks nearby could support, in the records that have no leak of their dataset."""
    targets, by_dataset = search.targets, defaultdict(list)
    for anchor in anchors:
        if not anchor.evidence.is_item:
            by_dataset[targets.dataset[anchor.row]].append(anchor)
    for own in by_dataset.values():
        first = bisect_left(held.places, own[0].line - deciding.NEARBY)
        leaks = {anchor.line for anchor in own}
        for number in range(first, bisect_right(held.places, own[-1].line + deciding.NEARBY)):
            place = held.places[number]
            if place not in leaks and (near := within(own, place)):
                is_crowd = len({anchor.line for anchor in near}) >= deciding.CROWD
                wanted = wanted_near([anchor.row for anchor in near], is_crowd, targets)
                record = packed([held.scanned.block.data(number)])
                matches = search.matches(*record, [place], wanted) if search.has_shortest(*record, wanted) else []
                yield from (one for one in matches if targets.is_too_short[one.row] and wanted[one.copy.target.number])
