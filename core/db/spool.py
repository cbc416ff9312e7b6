"""Finished work on disk, until the database takes it. A change is the name of a write and its Arrow tables."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from ..files import replacing

_BATCH_BYTES = 64 << 20


@dataclass(frozen=True)
class Change:
    script: str
    tables: Mapping[str, pa.Table]

    def to_bytes(self) -> bytes:
        """One Arrow stream for each table, after one that names the script."""
        sink = pa.BufferOutputStream()
        for name, table in [(self.script, pa.table({})), *self.tables.items()]:
            named = table.replace_schema_metadata({"name": name})
            with pa.ipc.new_stream(sink, named.schema) as stream:
                stream.write_table(named)
        return sink.getvalue().to_pybytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Change":
        source = pa.BufferReader(data)
        named = []
        while source.tell() < len(data):
            table = pa.ipc.open_stream(source).read_all()
            named.append((table.schema.metadata[b"name"].decode(), table))
        return cls(named[0][0], dict(named[1:]))

    @cached_property
    def _shards(self) -> set[int]:
        return set(self.tables["advances"]["shard_id"].to_pylist())

    @cached_property
    def _bytes(self) -> int:
        return sum(table.nbytes for table in self.tables.values())

    def fits(self, batch: Sequence["Change"]) -> bool:
        """Whether it can go in as one with some others, as the checkpoints of different shards can."""
        return sum(other._bytes for other in batch) < _BATCH_BYTES and all(
            self.script == other.script == "scan_piece"
            and self.tables["advances"].schema == other.tables["advances"].schema  # so they are of one release
            and self._shards.isdisjoint(other._shards)
            for other in batch
        )


def combined(batch: Sequence[Change]) -> Change:
    """DuckDB takes longer to plan a checkpoint's statements than to run them, so it gets several at once."""
    first = batch[0]
    return Change(first.script, {name: pa.concat_tables(one.tables[name] for one in batch) for name in first.tables})


def add(folder: Path, data: bytes) -> None:
    """Keep one encoded change."""
    with replacing(folder / f"{time.time_ns():020}-{os.getpid()}.arrows") as file:
        file.write(data)


def waiting(folder: Path) -> list[Path]:
    """The changes that wait, oldest first."""
    return sorted(folder.glob("*.arrows"))
