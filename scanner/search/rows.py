"""The rows that a scan stores. Each class is a table of the `private` schema, and its fields are the columns."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..readers.blocks import Step

KEPT = 200  # characters of a match's context, on each side of the copy and its answer


class LabelCount(NamedTuple):
    shard_id: int
    subset: str | None
    label: str
    occurrences: int
    whole_word: int
    tab_delimited: int
    documents: int
    sampled_from: int


class Hit(NamedTuple):
    shard_id: int
    line: int
    subset: str | None
    label: str
    start: int
    kind: str
    context: str
    document_class: str
    draw: int | None  # None for a hit that is always kept


class Document(NamedTuple):
    shard_id: int
    line: int
    subset: str | None
    record_id: str | None
    text_hash: int
    url: str | None
    steps: list[Step] | None
    whole_hash: int


class FoundSentence(NamedTuple):
    shard_id: int
    line: int
    start: int
    end: int
    shape: str
    language: str | None
    words: list[str]
    label_columns: list[int]
    labels: list[list[str]]
    excerpt: str
    field: str | None = None
    text_line: int | None = None


class FoundAnswer(NamedTuple):
    task: str
    labelled: bool
    agreement: float | None


class Mark(NamedTuple):
    kind: str
    start: int
    end: int


class Place(NamedTuple):
    start: int
    excerpt: str


class TextMatch(NamedTuple):
    shard_id: int
    line: int
    dataset_id: int
    split: str
    position: int
    start: int
    end: int
    similarity: float
    supported: bool | None  # None where only the passage of the item stands
    answers: list[FoundAnswer]
    excerpt: str
    context: str
    context_start: int
    marks: list[Mark]
    reason: str
    evidence: str
    has_passage: bool
    other_places: list[Place]
    field: str | None = None
    text_line: int | None = None
    is_similar: bool | None = None  # only for a paraphrase or a translation


@dataclass
class Findings:
    """Rows, by the name of their table."""

    label_counts: list[LabelCount] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    found_sentences: list[FoundSentence] = field(default_factory=list)
    text_matches: list[TextMatch] = field(default_factory=list)
