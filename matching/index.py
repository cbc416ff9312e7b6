"""The seeding step: from some documents' words to the few places where a target may stand."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from rapidfuzz import fuzz

from . import LONG
from .documents import Documents
from .kernels import verbatim
from .kernels.aligning import STAMPS, aligned_copies, keep_promising
from .kernels.seeding import TARGET, choose_seeds, seeded_places
from .kernels.tables import Table, table_of
from .kernels.verbatim import SPAN, STRIDE
from .kernels.words import Words
from .targets import Targets

_CLOSE = 89  # in percent
_CROWDED = 64  # three words that more targets of one dataset have are no seed

Numbers = NDArray[np.int64]


class Candidate(NamedTuple):
    target: int
    first: int  # a word of the text
    stop: int
    matched: int  # bytes of the target's key
    is_verbatim: bool


class Index:
    def __init__(self, targets: Targets) -> None:
        self._words = words = targets.words
        edges = words.starts[words.firsts].astype(np.int64)
        self._spans = np.stack([edges[:-1], edges[1:]], axis=1)
        self._ranges = np.stack([words.firsts[:-1], words.firsts[1:]], axis=1)
        self._lengths = targets.lengths
        searched = targets.searched
        self._long, short = searched[self._lengths[searched] >= SPAN], searched[self._lengths[searched] < SPAN]
        self._run_rows, run_spans = _short_runs(edges[: targets.rows + 1], targets.is_running_text)
        self._long_spans = np.concatenate([self._spans[self._long], run_spans])
        self._anchors, hashes = verbatim.rarest_windows(words.key, self._long_spans)
        self._windows = table_of(hashes, np.arange(len(self._long_spans) * STRIDE))
        self._seeds, pairs, triples = choose_seeds(words, self._ranges, self._long, targets.frequencies())
        own = triples ^ targets.dataset[targets.row_of[self._seeds[:, TARGET]]]
        codes = pa.array(own).dictionary_encode().indices.to_numpy()
        telling = np.flatnonzero(np.bincount(codes)[codes] <= _CROWDED)
        self._pairs, self._triples = table_of(pairs[telling], telling), table_of(triples[telling], telling)
        is_question = targets.is_item[targets.row_of[short]]
        self._questions, self._short = self._by_prefix(short[is_question]), self._by_prefix(short)

    def _by_prefix(self, targets: Numbers) -> Table:
        return table_of(verbatim.prefix_hashes(self._words.key, self._spans[targets]), targets)

    def candidates(self, documents: Documents) -> tuple[list[Candidate], list[tuple[int, int]]]:
        """The places of all but the shortest sentences. And the first row and word of each run of those."""
        words, size = documents.words, int(documents.words.starts[-1])
        rows = verbatim.long_copies(words.key, size, self._words.key, self._long_spans, self._anchors, self._windows)
        runs, whole = rows[rows[:, 0] >= len(self._long)], rows[rows[:, 0] < len(self._long)]
        found = self._verbatim(words, self._long[whole[:, 0]], whole[:, 1])
        if len(self._questions.rows):  # their choices or answers may make them long enough
            found += self._verbatim(words, *self._short_copies(words, 0, len(words.hashes), self._questions).T)
        places = seeded_places(words, self._pairs, self._triples)
        places = places[np.argsort(places[:, 2], kind="stable")]
        places = places[
            : keep_promising(words, places, self._seeds, self._words, self._ranges, np.zeros(STAMPS, np.uint32))
        ]
        rows = aligned_copies(words, places, self._seeds, self._words, self._ranges)
        targets, firsts, stops, matched = rows.T
        # A short target that stands in running text with words missing is mostly chance, unless they are misspelt.
        is_spread = stops - firsts > np.diff(self._ranges[targets]).ravel() + 1
        is_sure = (self._lengths[targets] >= LONG) | (matched == self._lengths[targets]) | is_spread
        aligned = (Candidate._make([*row, False]) for row in rows.tolist())
        found += [one for one, sure in zip(aligned, is_sure, strict=True) if sure or self._is_misspelt(one, documents)]
        run_rows, run_words = (
            self._run_rows[runs[:, 0] - len(self._long)],
            words.starts.searchsorted(runs[:, 1].astype(np.uint32)),
        )
        return found, list(zip(run_rows.tolist(), run_words.tolist(), strict=True))

    def _is_misspelt(self, candidate: Candidate, documents: Documents) -> bool:
        start, end = self._spans[candidate.target].tolist()
        around = documents.key_around(candidate.first, candidate.stop, end - start - candidate.matched + 2)
        return bool(fuzz.partial_ratio(self._words.key[start:end].tobytes(), around, score_cutoff=_CLOSE))

    def short_candidates(
        self, words: Words, first: int, stop: int, is_wanted: Callable[[int], bool]
    ) -> list[Candidate]:
        """The places of those of the shortest sentences that are wanted, within a range of words."""
        rows = self._short_copies(words, first, stop, self._short)
        rows = rows[np.fromiter(map(is_wanted, rows[:, 0].tolist()), bool)]
        return self._verbatim(words, *rows.T) if len(rows) else []

    def _short_copies(self, words: Words, first: int, stop: int, table: Table) -> Numbers:
        return verbatim.short_copies(words.key, words.starts[first : stop + 1], self._words.key, self._spans, table)

    def _verbatim(self, words: Words, targets: Numbers, starts: Numbers) -> list[Candidate]:
        lengths = self._lengths[targets]
        firsts = np.searchsorted(words.starts, starts.astype(np.uint32), "right") - 1
        stops = np.searchsorted(words.starts, (starts + lengths).astype(np.uint32))
        in_one_document = np.searchsorted(words.firsts, firsts, "right") == np.searchsorted(words.firsts, stops)
        rows = np.stack([targets, firsts, stops, lengths], axis=1)[in_one_document]
        return [Candidate._make([*row, True]) for row in rows.tolist()]


def _short_runs(edges: Numbers, is_running_text: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
    """The first row and the span of each run of sentences that are long together, though none fills a window."""
    is_short = (np.diff(edges) < SPAN) & is_running_text
    rows = np.flatnonzero(is_short)
    stops = np.searchsorted(edges, edges[rows] + LONG)
    others = np.cumsum(np.concatenate([[0], ~is_short, [1]]))
    is_run = others[stops] == others[rows]
    spans = np.stack([edges[rows[is_run]], edges[stops[is_run]]], axis=1)
    return rows[is_run], spans
