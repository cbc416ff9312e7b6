"""The matcher for other programs: benchmarks in, records in, leaks out."""

import logging
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.arguments import several
from ..core.datasets import DatasetSettings, read_files, read_records
from ..core.errors import TagleakError
from ..core.levels import Level, at_least, chosen_splits
from ..core.packing import packed
from ..core.records import Document
from ..core.rules import RULES, is_too_short
from ..core.sentences import Sentence
from ..core.wording import counted, storable
from .given import document_for, rows_of

if TYPE_CHECKING:  # it loads numba
    from .measuring.matches import Match
    from .search import Search

log = logging.getLogger(__name__)

_BATCH_CHARACTERS = 2 << 20


@dataclass(frozen=True)
class Leak:
    """An item that a record exposes.

    Args:
        dataset: The benchmark's name.
        split: `train`, `dev` or `test`.
        position: The item's place in its split, from 0.
        level: `labelled`, `annotated` or `text`, or `too_short` if the matcher was given that level.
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
    """Finds the leaks for which `tagleak clean corpus` drops a record. It pickles as its items, without its index.

    Args:
        datasets: The sentences or items of each split of each dataset, by their names.
        level: The weakest level that counts.
        splits: The splits whose leaks count. By default dev and test, or train for a dataset with no other.
    """

    def __init__(
        self,
        datasets: Mapping[str, Mapping[str, Sequence[Sentence]]],
        *,
        level: Level = "text",
        splits: Sequence[str] = (),
    ) -> None:
        # Splits that do not count are searched too, as in a scan: an item may resemble one of theirs more closely.
        listed = {name: {split: list(own) for split, own in parts.items() if own} for name, parts in datasets.items()}
        self._datasets = zlib.compress(pickle.dumps(listed), 1)
        self._levels = at_least(level)
        self._splits = {name: chosen_splits(splits, name, parts) for name, parts in listed.items()}
        self._rules = RULES  # `datasets` keeps a filter's result for as long as the filter pickles the same
        wanted = [one for name, own in self._splits.items() for split in own for one in listed[name].get(split, ())]
        if not wanted:
            raise TagleakError("A matcher needs at least one item that counts, or it would find every record clean.")
        if short := sum(map(is_too_short, wanted)):
            log.warning("Records that pass may still hold %s too short to search for.", counted(short, "item"))

    @classmethod
    def from_files(
        cls,
        paths: str | Path | Iterable[str | Path],
        settings: DatasetSettings | None = None,
        *,
        level: Level = "text",
        splits: Sequence[str] = (),
    ) -> "Matcher":
        """Read benchmarks as `tagleak data add` does.

        Args:
            paths: Files, folders, URLs or suites.
            settings: How to read files that are not in a published form.
            level: The weakest level that counts.
            splits: The splits whose leaks count. By default dev and test, or train for a dataset with no other.
        """
        return cls(read_files(several(paths), settings), level=level, splits=splits)

    @classmethod
    def from_records(
        cls, records: Any, name: str = "records", settings: DatasetSettings | None = None, *, level: Level = "text"
    ) -> "Matcher":
        """Take one split of one benchmark from memory.

        Args:
            records: A dict for each item, as its file would hold it, or a string for each prompt. Or a table of them.
            name: The benchmark's name.
            settings: Its fields, where they are not to be recognised, and its split, which is `test` by default.
            level: The weakest level that counts.
        """
        split = (settings and settings.split) or "test"
        return cls({name: {split: read_records(rows_of(records), settings, name=name)}}, level=level)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_search"}

    @cached_property
    def _search(self) -> "Search":
        from .starting import search_of

        return search_of(self._datasets)

    def check(self, record: Any) -> list[Leak]:
        """The items that a string exposes, or a record as a corpus holds it. Each comes once, with its best copy."""
        return self._leaks([document_for(record)])[0]

    def check_many(self, records: Any) -> list[list[Leak]]:
        """What `check` gives for each record of a list, a dict of columns or a table. It is faster than a call each."""
        leaks: list[list[Leak]] = []
        batch, size = [], 0
        for record in rows_of(records):
            batch.append(document := document_for(record))
            if (size := size + len(document.text)) >= _BATCH_CHARACTERS:
                leaks += self._leaks(batch)
                batch, size = [], 0
        return leaks + self._leaks(batch)

    def _leaks(self, documents: list[Document]) -> list[list[Leak]]:
        leaks: list[list[Leak]] = [[] for _ in documents]
        texts = packed([_encoded(document.text) for document in documents])
        if matches := self._search.matches(*texts, range(len(documents))):
            from .measuring.matches import best_of_each

            for match in best_of_each(matches):
                leaks[match.line] += self._counted(match, documents[match.line])
        return leaks

    def _counted(self, match: "Match", document: Document) -> Iterator[Leak]:
        """The leaks that count, of a match's item and of its twins."""
        targets, copy, verdict = self._search.targets, match.copy, match.verdict
        assert verdict
        # A scan too passes over the chance sightings of what stands everywhere.
        if verdict.level not in self._levels or (targets.is_too_short[match.row] and not match.is_exposed):
            return
        place = copy.start, copy.end, document.field_at(copy.start)
        for name, split, position in map(targets.identity, targets.twins(match.row)):
            if split in self._splits[name]:
                yield Leak(name, split, position, verdict.level, *place, verdict.reason)


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # to look for half surrogate pairs first would take as long as parsing the record
        return storable(text).encode()
