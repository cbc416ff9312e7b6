"""What the lexers give, and what is made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    start: int
    end: int
    cells: list[str]
    name: str = ""  # the key that the row stands under, if any


@dataclass(frozen=True, slots=True)
class Group:
    """Rows that stand together: the lines of a paragraph, say, or the items of a list."""

    shape: str
    rows: list[Row]
    names: Sequence[str] = ()  # of the columns, if they have any


@dataclass(frozen=True, slots=True)
class Found:
    """A rebuilt sentence, with its labels by column."""

    start: int
    shape: str
    words: Sequence[str]
    labels: dict[int, Sequence[str]]
    extents: Sequence[tuple[int, int]]  # the parts of the text that hold its labels

    @property
    def end(self) -> int:
        return max([self.start, *(end for _, end in self.extents)])


@dataclass(frozen=True, slots=True)
class Tags:
    """The labels to look for. The `strong` ones are seldom words or punctuation."""

    known: frozenset[str]
    strong: frozenset[str]

    def count(self, cells: Sequence[str]) -> int:
        return sum(map(self.known.__contains__, cells))

    def is_convincing(self, columns: Sequence[Sequence[str]]) -> bool:
        """Whether some labels could hardly have lined up by chance."""
        return any(
            len(c) >= 3 and not self.strong.isdisjoint(c) and len(self.known.intersection(c)) > 1 for c in columns
        )


def phrase(cell: str, tags: Tags) -> list[str]:
    """The words in one cell, or the labels, which may have commas between them."""
    listed = cell.replace(",", " ").split()
    return listed if cell.count(",") + 1 == len(listed) == tags.count(listed) else cell.split()
