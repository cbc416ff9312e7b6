"""The way of a document through the matcher: normalise, find, measure. `deciding` then gives each match its verdict."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..core.caching import kept
from ..core.packing import packed
from . import deciding
from .finding.index import Index
from .finding.places import Place, places_in
from .finding.shortest import shortest_anywhere, shortest_near
from .kernels.words import Bytes, Words, words_of
from .measuring.copies import Copy, copy_at
from .measuring.matches import Match, Reader, matches_of
from .measuring.neighbours import count_in_document
from .normalising.documents import Document
from .targets.targets import Datasets, Targets


class Search:
    """What it finds in one document never depends on other documents, nor what it finds of one dataset on others."""

    def __init__(self, datasets: Datasets) -> None:
        self.targets = Targets(datasets)
        self._index = Index(self.targets)

    def matches(
        self,
        text: Bytes,
        offsets: NDArray[np.int64],
        lines: Sequence[int],
        with_shortest: Sequence[int] = (),
        read: Reader | None = None,
    ) -> list[Match]:
        """The matches that have a verdict, in order.

        Args:
            text: UTF-8 documents that stand end to end.
            offsets: Where each begins, and where the last ends.
            lines: The line of each.
            with_shortest: The datasets, by number, whose shortest sentences are looked for in every document.
            read: What gives the labels, where the documents are nothing but annotated sentences.
        """
        words, index, targets = words_of(text, offsets), self._index, self.targets
        firsts, (candidates, runs) = words.firsts.tolist(), index.candidates(words)
        own_candidates, own_runs = defaultdict(list), defaultdict(list)
        for candidate in candidates:
            own_candidates[bisect_right(firsts, candidate.first) - 1].append(candidate)
        for row, word in runs:
            own_runs[bisect_right(firsts, word) - 1].append((row, word))
        matches = []
        for number in range(len(lines)) if with_shortest else sorted({*own_candidates, *own_runs}):
            document = range(firsts[number], firsts[number + 1])
            places = places_in(document, own_candidates[number], words, index, targets)
            shortest = shortest_near(document, places, own_runs[number], words, index, targets)
            shortest += shortest_anywhere(document, with_shortest, words, index, targets) if with_shortest else []
            if places := places + list({(one.target, one.first): one for one in shortest}.values()):
                matches += self._measured(places, Document(words, number), lines[number], words, read)
        return [match for match in matches if match.verdict]

    def _measured(
        self, places: list[Place], document: Document, line: int, words: Words, read: Reader | None
    ) -> list[Match]:
        targets, matches = self.targets, []
        places = sorted((one for one in places if targets.is_measured(one.target)), key=self._dataset_of)
        for _, own in groupby(places, self._dataset_of):
            copies = [copy for place in own if (copy := copy_at(place, document, words, self._index, targets))]
            matches += matches_of(_best_for_their_places(copies), line, targets, read)
        matches.sort(key=lambda match: (match.copy.first, -match.copy.stop, match.row))
        count_in_document(matches, targets)
        return matches

    def _dataset_of(self, place: Place) -> int:
        return self.targets.dataset_of(place.target)

    def warm_up(self) -> None:
        """Load every kernel, which each forked worker would otherwise do at its first copy."""
        self._index.warm_up(words_of(*packed([b"a"])))


def kept_search(identity: object, load: Callable[[], Datasets], is_large: bool) -> Search:
    """Indexing large datasets takes seconds, so the latest few are kept. `identity` stands for the datasets."""
    if not is_large:
        return Search(load())
    root = Path(__file__).parents[1]
    sources = sorted([*root.glob("matching/**/*.py"), *root.glob("core/*.py")])
    code = [sys.version, np.__version__, version("wordfreq"), *(path.read_text(encoding="utf-8") for path in sources)]
    return kept("searches", [identity, code], lambda: Search(load()))


def _best_for_their_places(copies: list[Copy]) -> list[Copy]:
    """In order. An exact copy always keeps its place, and an edited one goes to the target that fits it best."""
    chosen = []
    best: dict[tuple[str, int], float] = {}  # by kind and word: the bits that were found there
    for copy in sorted(copies, key=lambda copy: (bool(copy.evidence.changed), -copy.evidence.coverage, copy.first)):
        kind, evidence = copy.target.kind, copy.evidence
        if copy.is_exact or best.get((kind, (copy.first + copy.stop) // 2), 0) < deciding.CLOSE * evidence.bits:
            chosen.append(copy)
            for word in range(copy.first, copy.stop) if len(copies) > 1 else ():
                best[kind, word] = max(best.get((kind, word), 0), evidence.bits)
    exact = {
        copy.target.number for copy in chosen if copy.is_exact and copy.evidence.is_item and not copy.evidence.runs_on
    }
    # Choices and replies echo their question. For a tagged sentence, such an echo may be what holds its labels.
    chosen = [
        copy
        for copy in chosen
        if copy.is_exact
        or copy.target.number not in exact
        or (copy.evidence.is_set_off and not copy.evidence.edited_bits)
    ]
    return sorted(chosen, key=lambda copy: (copy.first, -copy.stop))
