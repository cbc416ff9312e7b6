"""The last step. A short copy may be there by chance, so it is a leak only when something supports it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from . import LONG, NEIGHBOUR, SHORTEST
from .answers.records import Answer
from .copies import CLOSE, Copy
from .targets import Targets

POSITIONS = 20  # within which a sentence of the dataset is a neighbour
ANNOTATED_WORDS = 5  # from which its labels support even the shortest sentence
DENSE = 8  # other passages of the dataset that make a place dense
_NEAREST, DENSE_WORDS, _LINES = 16, 10_000, 20  # how far to look: copies on each side, words, and documents
_SKIPPED = 2  # sentences that a run may leave out
_APART = 300  # words between consecutive sentences that each fill a line or field


@dataclass(eq=False, slots=True)
class Match:
    """A copy, as that of one sentence."""

    copy: Copy
    row: int
    line: int
    answers: list[Answer] = field(default_factory=list)
    supported: bool = False
    is_generic: bool = False  # a question that counts only with its choices


def add_support(matches: list[Match], targets: Targets) -> None:
    """Give some matches, which are in order, the support that they give each other."""
    by_split: dict[int, list[Match]] = defaultdict(list)
    for match, position in zip(matches, targets.position[[match.row for match in matches]].tolist(), strict=True):
        by_split[match.row - position].append(match)
    for own in by_split.values():
        _by_density(own, targets)
        if targets.is_running_text[own[0].row]:
            _by_neighbours(own)


def _by_density(matches: list[Match], targets: Targets) -> None:
    """Many other sentences of the split stand around it, in its own document or in those around, in any order."""
    solid = [m for m in matches if m.supported or (m.copy.target.weight >= SHORTEST and m.copy.similarity == 1)]
    solid = list({match.copy.first: match for match in solid if not match.is_generic}.values())
    firsts = [match.copy.first for match in solid]
    for match in matches if len(solid) >= DENSE else ():
        copy, at = match.copy, bisect_left(firsts, match.copy.first)
        if match.supported or match.is_generic or copy.is_doubtful or copy.similarity < CLOSE:
            continue
        near = [
            m for m in solid[max(at - _NEAREST, 0) : at + _NEAREST + 1] if abs(m.copy.first - copy.first) < DENSE_WORDS
        ]
        is_item = targets.is_item[match.row]
        near = [other for other in near if other.copy.target.number != copy.target.number]
        inside = [other for other in near if other.line == match.line]
        passages = [len({targets.passage[other.row] for other in some}) for some in (inside, near)]
        is_dense = passages[0] >= DENSE or min(passages[1], len({other.line for other in near})) >= DENSE
        # A part of a longer copy is explained by that one, and so is a name that its answer repeats.
        is_part = any(
            o.copy.first <= copy.first
            and copy.target.folded in o.copy.target.folded
            and (copy.stop <= o.copy.stop or len(inside) < DENSE)
            for o in inside
        )
        match.supported = (
            is_dense and not is_part and (copy.is_set_off or (copy.target.weight >= SHORTEST and not is_item))
        )


def _by_neighbours(matches: list[Match]) -> None:
    """A sentence from nearby in the dataset stands in the same document, or in a record nearby."""
    by_row: dict[int, list[Match]] = defaultdict(list)
    for match in (match for match in matches if not match.copy.is_doubtful):
        by_row[match.row].append(match)
    _by_runs(by_row)
    anchors = {
        row: found for row, own in by_row.items() if (found := {m.line: m.copy.target for m in own if m.supported})
    }
    for match in (match for own in by_row.values() for match in own if anchors and not match.supported):
        target, fills_line = match.copy.target, match.copy.is_set_off
        if target.weight >= NEIGHBOUR or (fills_line and any(answer.marks for answer in match.answers)):
            near = [anchors[row] for row in range(match.row - POSITIONS, match.row + POSITIONS + 1) if row in anchors]
            lines = range(match.line - _LINES * fills_line, match.line + _LINES * fills_line + 1)
            match.supported = any(own[line].folded != target.folded for own in near for line in own.keys() & lines)


def _by_runs(by_row: dict[int, list[Match]]) -> None:
    """Support consecutive sentences that stand one after the other, if together they are long."""
    runs: list[list[Match]] = []
    run_of: dict[Match, list[Match]] = {}
    for earlier, row in (pair for pair in pairwise(sorted(by_row)) if pair[1] - pair[0] <= _SKIPPED + 1):
        before = by_row[earlier]
        stops = [match.copy.stop for match in before]
        for match in by_row[row]:
            at = bisect_left(stops, match.copy.first + 1) - 1
            if at >= 0 and _follows(before[at], match):
                if before[at] not in run_of:
                    runs.append(run_of.setdefault(before[at], [before[at]]))
                if (run := run_of[before[at]])[-1] is before[at]:
                    run_of[match] = run
                    run.append(match)
    for run in runs:
        weights = {match.copy.target.number: match.copy.target.weight for match in run if match.copy.similarity == 1}
        if len(weights) > 1 and sum(weights.values()) >= LONG:
            for match in run:
                match.supported = True


def _follows(earlier: Match, later: Match) -> bool:
    between = later.copy.first - earlier.copy.stop
    decoration = max((m.copy.stop - m.copy.first) // len(m.copy.target.words) for m in (earlier, later)) - 1
    if earlier.line == later.line and between <= 3 * decoration:
        return True
    return between <= _APART and later.line - earlier.line <= 3 and earlier.copy.is_set_off and later.copy.is_set_off


def settle_open_answers(matches: Sequence[Match], targets: Targets) -> None:
    """An answer that proves nothing alone, such as no spans at all, is labelled if the nearest one that does is."""
    for order in (matches, matches[::-1]):
        nearest: dict[tuple[int, str], tuple[int, bool]] = {}
        for match in order:
            for number, answer in enumerate(match.answers):
                key = targets.dataset[match.row], answer.task
                if not answer.is_open:
                    nearest[key] = match.line, answer.labelled
                elif (
                    key in nearest
                    and nearest[key][1]
                    and abs(nearest[key][0] - match.line) <= (_LINES if answer.marks else 0)
                ):
                    match.answers[number] = replace(answer, labelled=True, agreement=1.0)
    for match in matches:
        match.answers = [answer for answer in match.answers if answer.labelled or answer.marks]
