"""The shards that a database knows, as files that can be read again."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from ...core.db.corpora import get_corpus
from ...core.db.store import Row, Store
from ...core.errors import InputError, TagleakError
from ..readers.shards import Shard, fingerprinted, looked_up
from ..readers.tokens.series import with_neighbours
from ..settings import ReadSettings, ScanSettings
from .identity import shard_id


@dataclass(frozen=True)
class StoredShard:
    row: Row
    settings: ScanSettings  # with the reading settings that it was scanned with
    shard: Shard  # as it is now, or as it was if it cannot be found
    is_found: bool

    def require_unchanged(self) -> None:
        """Refuse a file whose lines may not be those that were scanned."""
        if self.is_found and shard_id(self.shard, self.settings) == self.row["shard_id"]:
            return
        if self.is_found and "encoding" not in json.loads(self.row["settings"]):
            raise InputError(self.shard.path, None, "was read by the narrower rules of an earlier release. Scan again.")
        advice = "Scan again." if self.is_found else "Scan its new place, or forget it with: tagleak corpus prune"
        raise InputError(self.shard.path, None, f"has changed or gone since it was scanned. {advice}")


def refuse_index(store: Store, corpus: str) -> None:
    for row in store.run("reads/corpus_index", {"corpus": corpus}):
        if row["name"]:
            raise TagleakError(
                f"{corpus} was looked up in the index {row['name']}, and has no shards to read. "
                "Run tagleak lookup again, or name another corpus."
            )


def stored_rows(store: Store, corpus: str) -> list[Row]:
    refuse_index(store, get_corpus(store, corpus))
    return store.run("reads/stored_shards", {"corpus": corpus})


def stored_settings(reading: ReadSettings, is_loose: bool) -> str:
    """As JSON, with each setting under the name of its flag."""
    flags = asdict(reading) | {"among_loose_files": is_loose}
    flags["text_field"] = flags.pop("text_fields") or None
    return json.dumps(flags)


def located(corpus: str, rows: list[Row]) -> list[StoredShard]:
    """Those that were read with the same settings share one object for them."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[json.dumps(json.loads(row["settings"]) | {"among_loose_files": None})].append(row)
    stored = []
    for key, group in groups.items():
        reading = {name: value for name, value in json.loads(key).items() if value is not None}
        reading["text_fields"] = reading.pop("text_field", ())
        settings = ScanSettings([row["path"] for row in group], corpus, **reading)
        now = list(map(_now, group))
        shards = with_neighbours(fingerprinted([shard for shard, _ in now]), settings.reading)
        stored += [StoredShard(row, settings, s, found) for row, s, (_, found) in zip(group, shards, now, strict=True)]
    return sorted(stored, key=lambda one: one.shard.path)


def _now(row: Row) -> tuple[Shard, bool]:
    is_loose = json.loads(row["settings"])["among_loose_files"]
    with suppress(InputError):  # a URL that is gone, or that needs its signature
        if (shard := looked_up(row["path"], row["stamp"])).size is not None or shard.stamp or row["size"] is None:
            return replace(shard, among_loose_files=is_loose), True
    return Shard(row["path"], row["size"], row["stamp"], row["path"], is_loose), False
