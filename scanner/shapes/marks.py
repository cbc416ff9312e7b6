"""Where in a document labels stand close enough together to be worth lexing."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...core.spans import is_span_label
from ...core.tagsets import ENTITY_TYPES, PENN_WORD_TAGS, POS_TAGS, UPOS, builtin_tagsets
from ..kernels.prefilter import Prefilter
from .groups import Tags

# A label stands between characters that are not letters or digits. In a string literal, `\t` and `\n` are such,
# and in a terminal's output a colour.
_BEFORE, _AFTER = r"(?:^|[^A-Za-z0-9]|\\[tn]|\[[0-9;]{1,8}m)", r"[^A-Za-z0-9]"
_INTEGER_LIST = r"""(?:tags|labels|ner)["']? ?[:=] ?\[\s*\[?\d"""
# What makes a document worth a look although no counted label is in it. Nearly every sentence has one of these tags.
REVEALING = (
    r"(?:[^A-Za-z0-9]|\\[tn])(?:NN|NNS|NNP|VB|VB[DGNPZ]|PRP|NOUN|VERB|PRON|PROPN)[^A-Za-z0-9]",
    r"(?:[^A-Za-z0-9]|\\[tn])[BISU]-[A-Za-z]{2}",
    r"(?:[\t/_ ]|\\t)(?:PERSON|LOCATION|ORGANIZATION|PER|LOC|ORG)(?:\r?\n|\\n| \S{1,30}[/_]O )",
    _INTEGER_LIST,
)
_SPAN_LABEL = re.compile(
    r"[BIESLU]-(?:(?<![A-Za-z0-9]..)|(?<=\\[tn]..))[A-Za-z][A-Za-z0-9]*+(?:[_.-][A-Za-z0-9]++){0,4}"
)
_LAST_WORD = re.compile(r"(?:[BIESLU]-[A-Za-z]{2}|[A-Z]+|\[\d|\d)(?=.?$)", re.DOTALL)
_COMMON_WORDS = frozenset("IN TO CC CD EX FW LS MD POS RP UH ADD GW XX WP X O".split())
_SET_OFF_O = re.compile(r"""[\t/_|"']O\b|\\tO\b| O\r?\n""")
_IN_A_NAME = re.compile(r"[.'’-]\w")  # O.K., O'Brien
_BUILT_IN_SPANS = frozenset(builtin_tagsets()["conll2003"] + builtin_tagsets()["conll2000"])
_FEWEST_MARKS = 3  # of a sentence, unless its labels are integers
_WIDEST_GAP = 1500
_MARGIN = 6000  # a list of words may stand well before its labels
_LONGEST_LINE = 200_000

Marks = NDArray[np.int64]


@dataclass(frozen=True)
class Region:
    start: int
    end: int
    marks: Marks


class Marker:
    def __init__(self, labels: Collection[str]) -> None:
        self._known = POS_TAGS | ENTITY_TYPES | {"O", *labels}
        self._strong = frozenset(tag for tag in UPOS | PENN_WORD_TAGS | set(labels) if len(tag) > 1) - _COMMON_WORDS
        self._sure = {tag[:4] if is_span_label(tag) else tag for tag in self._strong | _BUILT_IN_SPANS}
        self._own = [tag for tag in self._known - POS_TAGS - ENTITY_TYPES if not is_span_label(tag) and len(tag) > 1]
        words = [
            re.escape(tag.encode("ascii", "replace").decode())
            for tag in sorted({*UPOS, *PENN_WORD_TAGS - _COMMON_WORDS, *ENTITY_TYPES, *self._own, "O"})
        ]
        alternatives = ("|".join(words[first : first + 100]) for first in range(0, len(words), 100))
        patterns = [f"{_BEFORE}(?:{tags}){_AFTER}" for tags in alternatives]
        self._prefilter = Prefilter([*patterns, _BEFORE + "[BIESLU]-[A-Za-z]{2}", _INTEGER_LIST])

    def marks(self, text: str) -> Marks:
        """An offset inside each label. With one byte for each character, byte offsets are character offsets."""
        return self._prefilter.ends(text.encode("ascii", "replace") + b"\n")[0] - 2

    def regions(self, text: str, marks: Marks) -> Iterator[Region]:
        """Whole lines around each cluster of marks that could be a sentence's labels. Regions never overlap."""
        if len(marks) < _FEWEST_MARKS and not any(text[mark] == "[" for mark in marks.tolist()):
            return
        gaps = (marks[1:] - marks[:-1] > _WIDEST_GAP).nonzero()[0] + 1
        start = end = 0
        held: list[Marks] = []
        for cluster in (marks[first:stop] for first, stop in pairwise([0, *gaps.tolist(), len(marks)])):
            if not self._is_promising(text, cluster):
                continue
            first, last = max(int(cluster[0]) - _MARGIN, 0), int(cluster[-1]) + _MARGIN // 4
            if not held or first > end:
                if held:
                    yield Region(start, end, np.concatenate(held))
                floor = max(first - _LONGEST_LINE, end)
                start, held = max(text.rfind("\n", floor, first) + 1, floor), []
            if last > end:
                end = index if (index := text.find("\n", last, last + _LONGEST_LINE)) >= 0 else last + _LONGEST_LINE
            held.append(cluster)
        if held:
            yield Region(start, min(end, len(text)), np.concatenate(held))

    def _is_promising(self, text: str, cluster: Marks) -> bool:
        """Whether there are two different sure labels, a span label with `O` or its continuation, or integer labels."""
        seen: set[str] = set()
        spans: set[str] = set()
        outside = 0
        for count, mark in enumerate(map(int, cluster), 1):
            label = self._label_at(text, mark)
            if label[-1:].isdigit() and label not in self._own:
                return True
            if len(cluster) < _FEWEST_MARKS:
                continue
            is_continued = False
            if label[1:2] == "-":
                spans.add(label)
                is_continued = any(other + label[1:] in spans for other in "IE" if other != label[0])
                is_continued |= label[0] in "IE" and "B" + label[1:] in spans
            elif label == "O":
                outside += not _IN_A_NAME.match(text, mark + 1)
            # In a text that is all capitals, PERSON and O are words. So they count only if a separator sets them off.
            elif label in ENTITY_TYPES and len(_SET_OFF_O.findall(text, max(mark - 200, 0), mark + 200)) > 2:
                spans.add(label)
            if label in self._sure:
                seen.add(label)
            if len(seen) > 1 or (spans and outside > max(1, count / 4)) or is_continued:
                return True
        return False

    def _label_at(self, text: str, mark: int) -> str:
        """The label that a mark is in. Of a span label, its first four characters."""
        before = text[max(mark - 40, 0) : mark + 2]
        for tag in self._own:
            if tag in before[-len(tag) - 1 :]:
                return tag
        return match[0] if (match := _LAST_WORD.search(before[-14:])) else ""

    def tags(self, text: str) -> Tags:
        """The known labels, and the span labels of any type that a text has."""
        spans = set(_SPAN_LABEL.findall(text))
        spans |= {label.partition(separator)[0] for label in spans for separator in "_."}
        if not any(label[0] in "BISU" for label in spans):
            spans = set()
        return Tags(self._known | spans, self._strong | ENTITY_TYPES | spans)
