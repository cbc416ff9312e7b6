"""The text that belongs with a copy. In a file of many items, an answer belongs to the one whose record it is in."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ..copies import Copy
from ..documents import Span

_BEFORE, _AFTER = 2000, 12_000  # characters. A key may follow a long wrong answer.
_PROMPT, _HEADING_LENGTH = 600, 80
# `re` skips quickly to the first character of a pattern, but only if that is one literal character.
_ESCAPE = re.compile(r"\\\\*(?:u([0-9a-fA-F]{4})|([nt])(?![a-z]{2,}[{ ]\d)|r(?=\\n)|(?=[\"']))")
_OPENING, _CLOSING = re.compile("{"), re.compile("}")
_NEXT_OBJECT = re.compile(r"[ \t\r]*[,\n]\s*\{")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Answer:
    task: str
    labelled: bool
    agreement: float | None = None
    marks: Sequence[Span] = ()  # in the document
    is_open: bool = False  # it agrees with the gold one, but so could any: its neighbours decide


class Reading(NamedTuple):
    answers: list[Answer]
    is_support: bool  # what stands there shows that the copy is no chance


@dataclass
class Record:
    """A copy, and the text around it up to the copies of other sentences."""

    copy: Copy
    low: int
    high: int
    repeats: Sequence[Span]  # further copies of the same sentence
    origin: int  # where the passage starts that the copy is a part of
    resume: int  # and where it ends
    _inner: list[int] = field(default_factory=list)
    _outer: list[int] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        """What stands before the copy, a NUL in its place, and what stands after it, with their escapes read."""
        text = self.copy.document.text
        done, end = self._bounds()
        parts: list[tuple[str, int]] = []
        for start, stop in [(self.origin, self.resume), *self.repeats, (end, end)]:
            if done <= start <= end:
                for escape in _ESCAPE.finditer(text, done, start):
                    read = chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], "")
                    parts += [(text[done : escape.start()], done), (read, escape.start())]
                    done = escape.end()
                parts += [(text[done:start].replace("\0", " "), done), ("\0" if start == self.origin else "\n", start)]
                done = stop
        self._inner = list(accumulate((len(part) for part, _ in parts), initial=0))[:-1]
        self._outer = [start for _, start in parts]
        return "".join(part for part, _ in parts)

    @property
    def cut(self) -> int:
        return self.text.index("\0")

    def mark(self, start: int, end: int) -> Span:
        """From a span of `text` to one of the document."""
        first, last = bisect_right(self._inner, start) - 1, bisect_right(self._inner, end - 1) - 1
        return self._outer[first] + start - self._inner[first], self._outer[last] + end - self._inner[last]

    def _bounds(self) -> Span:
        text, start, end = self.copy.document.text, self.origin, self.resume
        low, high = max(self.low, start - _BEFORE), min(self.high, end + _AFTER)
        opening = _outermost(_braces(text, low, start)[::-1])
        closing = _outermost([(at + 1, not is_opening) for at, is_opening in _braces(text, end, high)])
        if closing is not None and _NEXT_OBJECT.match(text, closing):
            high = closing
        elif high == self.high < len(text):  # the next copy's line is its own
            high = line if (line := text.rfind("\n", end, high)) >= 0 else high
        line = max(text.rfind("\n", low, start) + 1, low)
        # In JSON, one line does not tell a question from the reply, so the heading takes in more of them.
        heading = _DIGIT.split(text[max(line if closing is None else 0, start - _HEADING_LENGTH) : start])[-1]
        if high != closing and len(heading.strip()) > 1 and any(map(str.isalpha, heading)):
            # What leads up to the copy, such as `Question: `, also leads up to items that are not in the dataset.
            own = {start - len(heading) for start, _ in self.repeats}
            again = text.find(heading, end, high)
            while again in own:
                again = text.find(heading, again + 1, high)
            high = again if again >= 0 else high
        is_prompt = low == 0 and start < _PROMPT and "?" not in text[:start]
        return opening if opening is not None else 0 if is_prompt else line, high


def _braces(text: str, start: int, end: int) -> list[tuple[int, bool]]:
    """Where each brace stands, and whether it opens."""
    found = (brace for pattern in (_OPENING, _CLOSING) for brace in pattern.finditer(text, start, end))
    return sorted((brace.start(), brace[0] == "{") for brace in found)


def _outermost(braces: list[tuple[int, bool]]) -> int | None:
    """Of braces in order away from the copy, each with whether it leads outward: the first that leads furthest."""
    depths = list(accumulate(1 if is_outward else -1 for _, is_outward in braces))
    return braces[depths.index(max(depths))][0] if depths and max(depths) > 0 else None
