"""Combining databases, such as those of a job array."""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from ...core.arguments import several
from ...core.db.store import Store
from ...core.errors import InputError
from ...core.progress import progress
from ...sql.catalog import script
from ..joining import joining_writer
from ..joining.preparing import prepare_older_datasets


def merge(store: Store, databases: Iterable[str | Path]) -> None:
    """Add to a store whatever the databases have and it lacks. Each database goes in whole or not at all."""
    sources = [Store(path) for path in several(databases)]
    for source in sources:
        source.require()
    sources = [source for source in sources if source.path.resolve() != store.path.resolve()]
    with joining_writer(store) as writer, progress("Merging", len(sources), "databases") as advance:
        for source in sources:
            with source.writer(), source.reading():  # commits what its spool holds, and upgrades it
                pass
            with store.writing() as connection:
                _merge_one(connection, source.path)
            advance(1)
        prepare_older_datasets(store, writer)


def _merge_one(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    quoted = str(path).replace("'", "''")  # ATTACH takes no parameter
    connection.execute(f"ATTACH '{quoted}' AS tagleak_source (READ_ONLY)")
    for (conflict,) in connection.execute(script("reads/merge_conflicts").text).fetchall():
        raise InputError(path, None, f"{conflict} differs from the one already merged. Nothing of this file was taken.")
    connection.begin()
    for name in ("merge_choose", "drop_shards", "merge_scans"):
        connection.execute(script(f"writes/{name}").text)
    # The other tables are keyed by what decides their content, so the same key means the same row.
    for (table,) in connection.execute(script("reads/keyed_tables").text).fetchall():
        connection.execute(f"INSERT OR IGNORE INTO private.{table} BY NAME FROM tagleak_source.private.{table}")
    connection.commit()
