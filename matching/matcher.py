"""The matcher for other programs: benchmarks in, records in, leaks out."""

import pickle
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.arguments import several
from ..core.datasets import DatasetSettings, read_files, read_records
from ..core.errors import TagleakError
from ..core.identity import hash63
from ..core.packing import packed
from ..core.records import Document, document_of
from ..core.sentences import Sentence
from ..core.wording import storable

if TYPE_CHECKING:  # it loads numba
    from .measuring.matches import Match
    from .search import Search

_BATCH_CHARACTERS = 2 << 20


@dataclass(frozen=True)
class Leak:
    """An item that a record exposes.

    Args:
        dataset: The benchmark's name.
        split: `train`, `dev` or `test`.
        position: The item's place in its split, from 0.
        level: `labelled`, `annotated` or `text`.
        start: Where the copy starts in the record's text, in characters from 0. A string is its own text.
        end: The character after the copy's last.
        field: Where in the record the copy starts, such as `messages.0.content`. None for a string.
        reason: Why it counts, in plain words.
    """

    dataset: str
    split: str
    position: int
    level: str
    start: int
    end: int
    field: str | None
    reason: str


class Matcher:
    """Finds the items of some benchmarks in records. It pickles as its items alone, without its index."""

    def __init__(self, datasets: Mapping[str, Mapping[str, Sequence[Sentence]]]) -> None:
        """Takes the sentences or items of each split of each dataset, by their names."""
        listed = {name: {split: list(own) for split, own in splits.items()} for name, splits in datasets.items()}
        if not any(own for splits in listed.values() for own in splits.values()):
            raise TagleakError("A matcher needs at least one item, or it would find every record clean.")
        self._datasets = zlib.compress(pickle.dumps(listed), 1)

    @classmethod
    def from_files(cls, paths: str | Path | Iterable[str | Path], settings: DatasetSettings | None = None) -> "Matcher":
        """Read benchmarks as `tagleak data add` does.

        Args:
            paths: Files, folders, URLs or suites.
            settings: How to read files that are not in a published form.
        """
        return cls(read_files(several(paths), settings))

    @classmethod
    def from_records(
        cls, records: Iterable[Any], name: str = "records", settings: DatasetSettings | None = None
    ) -> "Matcher":
        """Take one benchmark from memory.

        Args:
            records: A dict for each item, as its file would hold it, or a string for each prompt.
            name: The benchmark's name.
            settings: Its fields, where they are not to be recognised, and its split, which is `test` by default.
        """
        split = (settings and settings.split) or "test"
        return cls({name: {split: read_records(list(records), settings, name=name)}})

    def __getstate__(self) -> dict[str, bytes]:
        return {"_datasets": self._datasets}

    @cached_property
    def _search(self) -> "Search":
        return _search_of(self._datasets)

    def check(self, record: Any) -> list[Leak]:
        """The items that a string exposes, or a record as a corpus holds it. Each comes once, with its best copy."""
        return self.check_many([record])[0]

    def check_many(self, records: Iterable[Any]) -> list[list[Leak]]:
        """What `check` gives for each record. This is faster than one call for each."""
        if isinstance(records, str | Mapping):
            raise TagleakError("check_many takes a list of records. For one record, call check.")
        leaks: list[list[Leak]] = []
        batch, size = [], 0
        for record in records:
            batch.append(document := _document(record))
            if (size := size + len(document.text)) >= _BATCH_CHARACTERS:
                leaks += self._leaks(batch)
                batch, size = [], 0
        return leaks + self._leaks(batch)

    def _leaks(self, documents: list[Document]) -> list[list[Leak]]:
        from .measuring.matches import best_of_each

        leaks: list[list[Leak]] = [[] for _ in documents]
        texts = packed([storable(document.text).encode() for document in documents])
        for match in best_of_each(self._search.matches(*texts, range(len(documents)))):
            if match.is_exposed:
                leaks[match.line] += self._of_twins(match, documents[match.line])
        return leaks

    def _of_twins(self, match: "Match", document: Document) -> list[Leak]:
        targets, copy, verdict = self._search.targets, match.copy, match.verdict
        assert verdict
        place = copy.start, copy.end, document.field_at(copy.start)
        identities = map(targets.identity, targets.twins(match.row))
        return [Leak(name, split, at, verdict.level, *place, verdict.reason) for name, split, at in identities]


def _document(record: Any) -> Document:
    document = document_of(record)
    if document.token_fields:
        raise TagleakError(f"The field {min(document.token_fields)!r} holds token ids. Decode them to text first.")
    return document


@lru_cache(maxsize=2)
def _search_of(datasets: bytes) -> "Search":
    """An engine may unpickle a matcher for every batch, and its index is still built only once in each process."""
    from .search import kept_search

    return kept_search(
        hash63(datasets), lambda: pickle.loads(zlib.decompress(datasets)), is_large=len(datasets) > 100_000
    )
