"""One experiment's score at each level of exposure, and the gap of each exposed level and of `similar`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .counts import Counts, Mask, f1
from .exposure import EXPOSED, LEVELS, Exposure
from .gap import Gap, estimate_gap
from .item_gap import estimate_item_gap

COPIES = {"1": (1, 1), "2-9": (2, 9), "10+": (10, np.inf)}  # one, a few and many


@dataclass(frozen=True)
class Sample:
    """Sentences or items of an experiment: the model's counts, those of its reference, and their exposure."""

    counts: Counts
    reference: Counts | None
    exposure: Exposure
    items: bool

    def of(self, sentences: Mask) -> "Sample":
        reference = self.reference and self.reference.of(sentences)
        return Sample(self.counts.of(sentences), reference, self.exposure.of(sentences), self.items)


def effect_rows(split: Sample) -> list[dict[str, Any]]:
    """For what the experiment tagged or answered: each level, each number of copies, and the levels of each subject."""
    sample = split.of(split.counts.tagged)
    gap_of = _gaps(sample)
    rows = _level_rows(sample, gap_of) + _copies_rows(sample, gap_of)
    if len(subjects := np.unique(sample.exposure.subjects)) > 1:
        for subject in filter(None, subjects):
            part = sample.of(sample.exposure.subjects == subject)
            rows += [row | {"subject": str(subject)} for row in _level_rows(part, _gaps(part))]
    return rows


def _gaps(sample: Sample) -> Callable[[Mask], Gap]:
    """Gives the gap between some and those that are neither exposed nor similar. Groups that coincide share one."""
    known: dict[bytes, Gap] = {}

    def gap_of(members: Mask) -> Gap:
        if (key := members.tobytes()) not in known:
            compared = members | ~(sample.exposure.exposed | (sample.exposure.levels == "similar"))
            part = sample.of(compared)
            sides = part.counts, part.reference, members[compared], part.exposure.documents
            known[key] = estimate_item_gap(*sides, part.exposure.subjects) if sample.items else estimate_gap(*sides)
        return known[key]

    return gap_of


def _level_rows(sample: Sample, gap_of: Callable[[Mask], Gap]) -> list[dict[str, Any]]:
    """`exposed` and `unexposed` always have a row; any other level has one if it has sentences."""
    levels, exposed = sample.exposure.levels, sample.exposure.exposed
    groups = {"exposed": exposed, "unexposed": ~exposed}
    groups |= {level: levels == level for level in LEVELS if level in levels}
    gaps = {level: gap_of(groups[level]) for level in groups if level in ("exposed", *EXPOSED, "similar")}
    subtasks, left = len(sample.counts.by_subtask()), len(sample.counts.of(~exposed).by_subtask())
    if 0 < left < subtasks:
        gaps["unexposed"] = Gap(note=f"a mean of {left} of the {subtasks} subtasks, as the rest are exposed whole")
    return [_row(sample, level, members, gaps.get(level, Gap())) for level, members in groups.items()]


def _copies_rows(sample: Sample, gap_of: Callable[[Mask], Gap]) -> list[dict[str, Any]]:
    """Readers compare these gaps with each other, so one with no interval is left out."""
    rows = []
    for name, (least, most) in COPIES.items():
        members = (least <= sample.exposure.copies) & (sample.exposure.copies <= most)
        if members.any():
            gap = gap_of(members)
            shown = Gap(note=gap.note) if gap.gap_low is None else gap
            rows.append(_row(sample, "exposed", members, shown) | {"copies": name})
    return rows


def _row(sample: Sample, level: str, members: Mask, gap: Gap) -> dict[str, Any]:
    return {
        "subject": "",
        "copies": "",
        "level": level,
        "sentences": int(members.sum()),
        "documents": len(np.unique(sample.exposure.documents[members])),
        "score": _score(sample.counts.of(members)),
        **asdict(gap),
    }


def _score(counts: Counts) -> float | None:
    """As in the `scores` view: the mean over runs, of the mean over subtasks. One with no such sentence is left out."""
    parts = counts.by_subtask()
    present = np.array([part.words.any(axis=1) for part in parts])  # [subtasks, runs]
    if not present.any():
        return None
    scores = np.array([f1(part.gold.sum(axis=1), part.correct.sum(axis=1), part.wrong.sum(axis=1)) for part in parts])
    runs = present.any(axis=0)
    return float(np.average(scores[:, runs], axis=0, weights=present[:, runs]).mean())
