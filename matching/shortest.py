"""Sentences too short to search for alone are looked for near other copies, where those could support them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from . import LONG, NEIGHBOUR
from .copies import Copy
from .index import Candidate, Index
from .kernels.words import Words
from .support import ANNOTATED_WORDS, DENSE, DENSE_WORDS, POSITIONS
from .targets import Targets

_AROUND_LONG, _AROUND_SHORT = 2000, 40  # words on each side of a copy
_PROSE_BEFORE, _LINE_END = re.compile(rb"[\w,] $"), re.compile(rb"[\n\t\"'|<]|\\n")


def shortest_candidates(
    words: Words, copies: list[Copy], runs: list[tuple[int, int]], index: Index, targets: Targets, everywhere: bool
) -> list[Candidate]:
    """`runs` are the first row and word of short sentences that are long together."""
    own_copies, own_runs = defaultdict(list), defaultdict(list)
    for copy in copies:
        own_copies[targets.dataset_of(copy.target.number)].append(copy)
    for run in runs:
        own_runs[int(targets.dataset[run[0]])].append(run)
    return [
        candidate
        for dataset in (targets.labels if everywhere else {*own_copies, *own_runs})
        for candidate in _of_dataset(dataset, words, own_copies[dataset], own_runs[dataset], index, targets, everywhere)
    ]


def _of_dataset(
    dataset: int,
    words: Words,
    copies: list[Copy],
    runs: list[tuple[int, int]],
    index: Index,
    targets: Targets,
    everywhere: bool,
) -> list[Candidate]:
    own = range(*targets.dataset.searchsorted([dataset, dataset + 1]))
    near: set[int] = set()
    for row in {row for copy in copies for row in copy.target.owners} | {row for row, _ in runs}:
        near.update(targets.target_of[max(row - POSITIONS, own.start) : min(row + POSITIONS + 1, own.stop)].tolist())
    is_dense = _is_dense(copies, targets)
    is_wanted = (lambda number: int(targets.row_of[number]) in own) if everywhere or is_dense else near.__contains__
    reaches = [(word, word, _AROUND_LONG) for _, word in runs]
    reaches += [
        (c.first, c.stop, _AROUND_LONG if is_dense or c.target.weight >= LONG else _AROUND_SHORT) for c in copies
    ]
    ranges = [(0, len(words.hashes))] if everywhere else _merged(reaches, len(words.hashes))
    known = {(copy.target.number, copy.first) for copy in copies}
    candidates = [
        one for span in ranges for one in index.short_candidates(words, *span, is_wanted) if one[:2] not in known
    ]
    # The commonest words are sentences too. Most of their places have nothing that could support them.
    neighbours = sorted((one for one in candidates if one.target in near), key=attrgetter("first"))
    ends = {copy.stop for copy in copies} | {word for _, word in runs}
    kept = _chained(((one.first, one.stop, one) for one in neighbours), ends)
    kept |= _chained(((one.stop, one.first, one) for one in neighbours[::-1]), {copy.first for copy in copies})
    kept.update(one for one in neighbours if one.matched >= NEIGHBOUR)
    return [
        one
        for one in candidates
        if one in kept or (everywhere and one.stop - one.first >= ANNOTATED_WORDS) or _may_fill_a_line(words, one)
    ]


def _is_dense(copies: list[Copy], targets: Targets) -> bool:
    """Whether sentences from enough passages stand close together."""
    places = {targets.passage[copy.target.owners[0]]: copy.first for copy in copies if copy.similarity == 1}
    firsts = sorted(places.values())
    return any(last - first < 2 * DENSE_WORDS for first, last in zip(firsts, firsts[DENSE - 1 :], strict=False))


def _chained(candidates: Iterable[tuple[int, int, Candidate]], edges: set[int]) -> set[Candidate]:
    """Of candidates with their near and far ends, those that touch an edge, or another that does."""
    chained = set()
    for near, far, one in candidates:
        if near in edges:
            chained.add(one)
            edges.add(far)
    return chained


def _may_fill_a_line(words: Words, candidate: Candidate) -> bool:
    start, last, after = (int(words.places[word]) for word in (candidate.first, candidate.stop - 1, candidate.stop))
    if _PROSE_BEFORE.search(words.text[max(start - 2, 0) : start].tobytes()) and candidate.first not in words.firsts:
        return False
    return bool(_LINE_END.search(words.text[last:after].tobytes())) or candidate.stop in words.firsts


def _merged(reaches: list[tuple[int, int, int]], count: int) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for first, stop in sorted((max(first - reach, 0), min(stop + reach, count)) for first, stop, reach in reaches):
        if ranges and first <= ranges[-1][1]:
            first, stop = ranges[-1][0], max(ranges.pop()[1], stop)
        ranges.append((first, stop))
    return ranges
