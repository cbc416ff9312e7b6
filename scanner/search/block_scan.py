"""Searching one block. Compiled code picks the few documents that Python has to look at."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.identity import hash63
from ...core.nested import field_value
from ...core.records.fields import SUBSET_FIELDS, URL_FIELDS
from ...core.wording import storable
from ..kernels.prefilter import Prefilter
from ..readers.blocks import Block
from ..shapes import Found, SentenceFinder
from ..shapes.marks import REVEALING
from .hits import Hits
from .jobs import Job, Plan
from .labels import LabelMatcher
from .language import languages
from .rows import Document, Findings, FoundSentence, TextMatch

_SURROUNDINGS = 1000
Offsets = NDArray[np.int64]
_NONE: Offsets = np.empty(0, np.int64)


@lru_cache(maxsize=8)
def _label_search(labels: tuple[str, ...], all_shapes: bool) -> tuple[LabelMatcher | None, Prefilter | None]:
    matcher = LabelMatcher(labels) if labels else None
    groups = matcher.patterns if matcher else (), REVEALING if all_shapes else ()
    return matcher, Prefilter(*groups) if any(groups) else None


_finder = lru_cache(maxsize=8)(SentenceFinder)


class BlockScanner:
    def __init__(self, job: Job, plan: Plan) -> None:
        self._job, self._plan = job, plan
        self._labels, self._prefilter = _label_search(job.searches.labels, job.searches.all_shapes)
        self._finder = _finder(plan.known_labels)
        self._seed = hash63(job.shard.name.encode())
        # By label: a hit that draws more than this cannot be in the shard's sample, and needs no context.
        self.thresholds: dict[str, int] = {}

    def scan(self, block: Block) -> Findings:
        ends = self._prefilter.ends(block.text) if self._prefilter else [_NONE] * 2
        label_ends, revealing_ends = (_by_document(group, block.offsets) for group in ends)
        matches = {}
        if self._plan.matcher and self._job.searches.datasets:
            from .copies import text_matches

            matches = text_matches(self._plan.matcher, block, self._job.shard_id, self._job.searches.datasets)
        findings = Findings()
        for n in sorted(label_ends.keys() | revealing_ends.keys() | matches.keys()):
            self._document(
                block, n, label_ends.get(n, _NONE), revealing_ends.get(n, _NONE), matches.get(n, []), findings
            )
        return findings

    def _sentences(self, text: str, starts: Sequence[int], data: bytes, ends: Offsets) -> list[Found]:
        """A long document with a few stray labels is judged by their surroundings alone."""
        if (len(starts) + len(ends)) * 3 * _SURROUNDINGS < len(data):
            parts = [text[max(start - _SURROUNDINGS, 0) : start + _SURROUNDINGS] for start in starts]
            parts += [
                data[max(end - _SURROUNDINGS, 0) : end + _SURROUNDINGS].decode("utf-8", "replace") for end in ends
            ]
            if not self._finder.may_have_sentences("\n".join(parts)):
                return []
        return self._finder.sentences(text)

    def _document(
        self, block: Block, number: int, ends: Offsets, revealing: Offsets, matches: list[TextMatch], out: Findings
    ) -> None:
        data = block.data(number)
        text = data.decode("utf-8", "replace")
        hits = Hits(text, self._seed, block.first_line + number, self.thresholds, self._job.sample_size)
        hits.add(self._labels.occurrences(text, data, ends) if self._labels and len(ends) else ())
        found = self._sentences(text, hits.starts, data, revealing) if hits.starts or len(revealing) else []
        if not (hits.counts or found or matches):
            return
        place = self._job.shard_id, block.first_line + number
        record, reading = block.record(place[1]), self._plan.reading
        subset = _first_of(record, [reading.subset_field] if reading.subset_field else SUBSET_FIELDS)
        out.label_counts += hits.label_counts(place[0], subset)
        out.hits += hits.rows(place[0], subset, found)
        if found or matches:
            record_id, url = _first_of(record, [reading.id_field]), _first_of(record, URL_FIELDS)
            steps = block.steps(place[1]) if block.steps else None
            out.documents.append(Document(*place, subset, record_id, hash63(data), url, steps))
            out.text_matches += matches
            out.found_sentences += [
                FoundSentence(
                    *place, f.start, f.end, f.shape, language, [*f.words], [*f.labels], [*map(list, f.labels.values())]
                )
                for f, language in zip(found, languages([sentence.words for sentence in found]), strict=True)
            ]


def _by_document(ends: NDArray[np.int64], offsets: NDArray[np.int64]) -> dict[int, Offsets]:
    if not len(ends):
        return {}
    numbers = np.searchsorted(offsets, ends) - 1
    inside = ends - offsets[numbers]
    firsts = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(ends)]
    return {int(numbers[first]): inside[first:stop] for first, stop in pairwise(firsts)}


def _first_of(record: Mapping[str, Any], names: Any) -> str | None:
    values = (field_value(record, name) for name in names if name)
    return next((storable(str(value))[:1000] for value in values if value is not None), None)
