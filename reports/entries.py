"""The evidence in a report: sentences and items, each beside the corpora's copies of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Mark = Literal["", "word", "answer", "gap"]  # a gap stands for text that is left out
Passage = Sequence[tuple[Mark, str]]


@dataclass(frozen=True)
class Copy:
    """What one document holds of a sentence or item."""

    corpus: str
    level: str
    levels: Mapping[str, str]  # by task
    task: str  # the one that leaked most
    sources: Sequence[str]  # those for which this is the best copy
    place: str
    reason: str | None  # earlier releases stored none
    passage: Passage  # the document's own text
    found: Sequence[str] | None  # the label that was read for each of the benchmark's words, if no answer is marked


@dataclass(frozen=True)
class Entry:
    """A sentence or item, at its worst level in any corpus. With no copies it is neither found nor cleared."""

    dataset: str
    split: str
    position: int
    level: str
    note: str
    words: Sequence[str]
    gold: Mapping[str, Sequence[str]]  # a sentence's labels, by task
    item: Passage  # an item's question, choices and answer
    unshown: str  # the words that were cut from those, for the page's search
    copies: Sequence[Copy]
    places: Mapping[str, str]  # by corpus: all the shards, subsets and web sites that hold it, if several documents do
    unknown: Mapping[str, str]  # its level in each corpus where it was neither found nor cleared
    likenesses: Mapping[str, Copy]  # by corpus, where that level is `similar`: the text that is most like it

    @property
    def title(self) -> str:
        return f"{self.dataset} {self.split}, position {self.position}"


@dataclass(frozen=True)
class Entries:
    """The entries that a report holds, and how many the database has for each way of picking them."""

    held: Sequence[Entry]
    counts: Sequence[tuple[Mapping[str, str], int]]
    names: Mapping[str, Sequence[str]]  # the report's datasets, splits and corpora
    sources: Mapping[str, str]  # each one's name for people
    command: str  # lists them all, given the parameters
    parameters: Mapping[str, str]


def plain(passage: Passage) -> str:
    return "".join(text for _, text in passage)
