"""Every copy in one document. The database has only the best of each item, which is not enough to cut by."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...core.db.store import Store
from ...core.packing import packed
from ...core.wording import storable
from ...matching import RULES
from ..joining.loading import matcher_for

if TYPE_CHECKING:
    from ...matching.support import Match

_CHOICES_WITHIN = 2000  # characters
Span = tuple[int, int]
Item = tuple[str, str, int]  # its dataset, split and position


class Copy(NamedTuple):
    item: Item
    level: str
    spans: Sequence[Span]  # of the copy, its choices and its right answer


class Finder:
    """`splits` and `levels` say which copies count. The splits are by dataset."""

    def __init__(self, store: Store, splits: Mapping[str, Collection[str]], levels: Collection[str]) -> None:
        rows = store.query("SELECT dataset_id, name FROM private.datasets")
        self._names = {row["dataset_id"]: row["name"] for row in rows if row["name"] in splits}
        self._matcher, self._splits, self._levels = matcher_for(store, self._names), splits, levels
        self.identity = [RULES, sorted(self._names), splits, levels]  # all that decides what it finds

    def copies(self, text: str) -> list[Copy]:
        found = []
        for match in self._matcher.matches(*packed([storable(text).encode()]), [1]):
            dataset, split, position = self._matcher.targets.identity(match.row)
            level = "labelled" if any(a.labelled for a in match.answers) else "annotated" if match.answers else "text"
            spans = [(match.copy.start, match.copy.end), *self._choices(match, text)]
            spans += [mark for answer in match.answers if answer.labelled for mark in answer.marks]
            found.append(
                Copy((self._names[dataset], split, position), level if match.supported else "too_short", spans)
            )
        return found

    def _choices(self, match: "Match", text: str) -> list[Span]:
        """Where each first stands after the question, if they all do."""
        item, end = self._matcher.targets.sentence(match.row).item, match.copy.end
        starts = {choice: text.find(choice, end, end + _CHOICES_WITHIN) for choice in (item.choices if item else ())}
        return [] if -1 in starts.values() else [(start, start + len(choice)) for choice, start in starts.items()]

    def counts(self, copy: Copy) -> bool:
        return copy.level in self._levels and copy.item[1] in self._splits[copy.item[0]]
