"""The rows for the copies in a block: each sentence's best one in each document, with the text that shows it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from ...matching.matcher import Matcher
from ...matching.support import Match
from ..readers.blocks import Block
from .rows import KEPT, FoundAnswer, Mark, TextMatch

_LONGEST_EXCERPT, _LONGEST_CONTEXT = 600, 6000


def text_matches(
    matcher: Matcher, block: Block, shard_id: int, datasets: Collection[int]
) -> dict[int, list[TextMatch]]:
    """By the document's number in its block."""
    copies: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in matcher.matches(block.text, block.offsets, range(block.first_line, block.last_line + 1)):
        if matcher.targets.dataset[match.row] in datasets:
            copies[match.copy.document.number, match.row].append(match)
    rows: dict[int, list[TextMatch]] = defaultdict(list)
    for (number, row), own in copies.items():
        rows[number].append(_row(own, shard_id, matcher.targets.identity(row)))
    return rows


def _row(matches: list[Match], shard_id: int, sentence: tuple[int, str, int]) -> TextMatch:
    """Each task gets the best answer beside any copy. The place is that of the copy with the most."""
    matches = [match for match in matches if match.supported] or matches
    best = max(matches, key=lambda m: (sum(1 + 9 * answer.labelled for answer in m.answers), m.copy.similarity))
    given = sorted((a for match in matches for a in match.answers), key=lambda a: (a.labelled, a.agreement or 0))
    answers = list({one.task: FoundAnswer(one.task, one.labelled, one.agreement) for one in given}.values())
    copy, text = best.copy, best.copy.document.text
    shown = [answer for answer in best.answers if answer.labelled] or best.answers
    marks = _joined(text, "answer", (mark for answer in shown for mark in answer.marks))
    marks += _joined(text, "word", filter(None, copy.places))
    start = max(min(copy.start, *(mark.start for mark in marks)) - KEPT, 0)
    end = min(max(copy.end, *(mark.end for mark in marks)) + KEPT, start + _LONGEST_CONTEXT)
    return TextMatch(
        shard_id,
        best.line,
        *sentence,
        copy.start,
        copy.end,
        max(match.copy.similarity for match in matches),
        best.supported,
        answers,
        text[copy.start : min(copy.end, copy.start + _LONGEST_EXCERPT)],
        text[start:end],
        start,
        sorted(marks, key=lambda mark: mark.start),
    )


def _joined(text: str, kind: str, spans: Iterable[tuple[int, int]]) -> list[Mark]:
    """One mark for spans that overlap, or that have only a little punctuation between them."""
    marks: list[Mark] = []
    for start, end in sorted(spans):
        gap = text[marks[-1].end : min(start, marks[-1].end + 5)] if marks else "\n"
        if len(gap) < 5 and "\n" not in gap and not any(map(str.isalnum, gap)):
            marks[-1] = Mark(kind, marks[-1].start, max(end, marks[-1].end))
        else:
            marks.append(Mark(kind, start, end))
    return marks
