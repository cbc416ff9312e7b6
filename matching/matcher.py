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
    from .paraphrases.search import ParaphraseSearch
    from .paraphrases.translations import Embed, TranslationSearch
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
        level: `labelled`, `annotated` or `text`, or `similar` or `too_short` if the matcher was asked for those.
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
        paraphrases: Also give the level `similar`, to an item in other words. So does that `level`.
        embed: With that, a `tagleak.models.Embedder`, to find items in another language too.
    """

    def __init__(
        self,
        datasets: Mapping[str, Mapping[str, Sequence[Sentence]]],
        *,
        level: Level = "text",
        splits: Sequence[str] = (),
        paraphrases: bool = False,
        embed: "Embed | None" = None,
    ) -> None:
        # Splits that do not count are searched too, as in a scan: an item may resemble one of theirs more closely.
        listed = {name: {split: list(own) for split, own in parts.items() if own} for name, parts in datasets.items()}
        self._datasets = zlib.compress(pickle.dumps(listed), 1)
        self._levels = at_least(level)
        self._paraphrases, self._embed = paraphrases or level == "similar", embed
        if embed and not self._paraphrases:
            raise TagleakError("A matcher uses `embed` only with `paraphrases=True`.")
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
        paraphrases: bool = False,
        embed: "Embed | None" = None,
    ) -> "Matcher":
        """Read benchmarks as `tagleak data add` does.

        Args:
            paths: Files, folders, URLs or suites.
            settings: How to read files that are not in a published form.
            level: The weakest level that counts.
            splits: The splits whose leaks count. By default dev and test, or train for a dataset with no other.
            paraphrases: Also give the level `similar`, to an item in other words. So does that `level`.
            embed: With that, a `tagleak.models.Embedder`, to find items in another language too.
        """
        return cls(
            read_files(several(paths), settings), level=level, splits=splits, paraphrases=paraphrases, embed=embed
        )

    @classmethod
    def from_records(
        cls,
        records: Any,
        name: str = "records",
        settings: DatasetSettings | None = None,
        *,
        level: Level = "text",
        paraphrases: bool = False,
        embed: "Embed | None" = None,
    ) -> "Matcher":
        """Take one split of one benchmark from memory.

        Args:
            records: A dict for each item, as its file would hold it, or a string for each prompt. Or a table of them.
            name: The benchmark's name.
            settings: Its fields, where they are not to be recognised, and its split, which is `test` by default.
            level: The weakest level that counts.
            paraphrases: Also give the level `similar`, to an item in other words. So does that `level`.
            embed: With that, a `tagleak.models.Embedder`, to find items in another language too.
        """
        split = (settings and settings.split) or "test"
        return cls(
            {name: {split: read_records(rows_of(records), settings, name=name)}},
            level=level,
            paraphrases=paraphrases,
            embed=embed,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_search", "_finders")}

    @cached_property
    def _search(self) -> "Search":
        from .starting import search_of

        return search_of(self._datasets)

    @cached_property
    def _finders(self) -> "list[ParaphraseSearch | TranslationSearch]":
        if not self._paraphrases:
            return []
        from .paraphrases.starting import finders_of

        return finders_of(self._search.targets, self._embed)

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
        texts = packed([_encoded(document.text) for document in documents])
        if matches := self._search.matches(*texts, range(len(documents))):
            from .measuring.matches import best_of_each

            matches = best_of_each(matches)
        # A scan too passes over the chance sightings of what stands everywhere.
        found = {
            (match.line, match.row): (match.verdict, match.copy.start, match.copy.end)
            for match in matches
            if match.is_exposed or not self._search.targets.is_too_short[match.row]
        }
        for finder in self._finders if documents else ():
            alike = finder.resemblances(*texts, [(match.line, match) for match in matches])
            found |= {
                (one.document.number, one.row): (one.verdict, one.start, one.end) for one in alike if one.is_similar
            }
        leaks: list[list[Leak]] = [[] for _ in documents]
        for (line, row), (verdict, start, end) in found.items():
            if verdict and (verdict.level in self._levels or verdict.level == "similar"):
                place = start, end, documents[line].field_at(start)
                leaks[line] += [Leak(*item, verdict.level, *place, verdict.reason) for item in self._counted(row)]
        return leaks

    def _counted(self, row: int) -> Iterator[tuple[str, str, int]]:
        """An item and its twins, if their split counts."""
        items = map(self._search.targets.identity, self._search.targets.twins(row))
        return ((name, split, position) for name, split, position in items if split in self._splits[name])


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # to look for half surrogate pairs first would take as long as parsing the record
        return storable(text).encode()
