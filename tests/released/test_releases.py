"""What users stored with a release still opens whole, and what they wrote against it is still there."""

import json

import duckdb
import pytest

from tagleak.core import Store, run_query
from tagleak.core.files import read_bytes, read_text
from tagleak.probes.training.network import Probe
from tagleak.reports import write_report
from tagleak.sql import catalog
from tests.released.freeze import HERE, interface, view_rows

RELEASES = pytest.mark.parametrize("release", sorted(path.parent.name for path in HERE.glob("*/interface.txt")))


def unpacked(release, folder):
    (folder / "tagleak.duckdb").write_bytes(read_bytes(HERE / release / "tagleak.duckdb.xz"))
    return Store(folder / "tagleak.duckdb")


def comparable(rows, columns):
    """Sums of floats depend on their order, and so on the number of threads."""
    cells = ([row[column] for column in columns] for row in rows)
    return sorted(repr([round(cell, 5) + 0.0 if isinstance(cell, float) else cell for cell in row]) for row in cells)


def corrected(view, rows):
    """The matching rules of 1.0.0 could miss a copy of any sentence, so what they called clean is unchecked."""
    if view == "leakage":
        return [row | {"clean": 0, "unchecked": row["unchecked"] + row["clean"]} for row in rows]
    if view in ("exposure", "leak_effect"):
        return [
            row | {"level": "unchecked"} if row["level"] == "clean" else row
            for row in rows
            if row["level"] != "unchecked"
        ]
    return rows


@RELEASES
def test_the_frozen_database_has_rows_in_every_table(release, tmp_path):
    with duckdb.connect(unpacked(release, tmp_path).path, read_only=True) as connection:
        sizes = dict(connection.sql("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall())
        assert "probe_weights" in sizes
        assert [name for name in sizes if not connection.sql(f"FROM private.{name} LIMIT 1").fetchall()] == []


@RELEASES
def test_every_view_gives_the_rows_that_it_gave(release, tmp_path):
    store = unpacked(release, tmp_path)
    with duckdb.connect(store.path) as connection:  # as after any upgrade, the views are then made anew
        connection.execute("UPDATE private.schema_version SET views = ''")
    now = view_rows(store)
    for view, rows in json.loads(read_text(HERE / release / "views.json.xz")).items():
        rows = corrected(view, rows) if release == "1.0.0" else rows
        assert comparable(now[view], rows[0]) == comparable(rows, rows[0]), view
    assert {row["outdated"] for row in now["leakage"]} == {release == "1.0.0"}


@RELEASES
def test_its_probe_queries_and_report_work(release, tmp_path):
    store = unpacked(release, tmp_path)
    [stored] = store.query("FROM probe_scores WHERE split = 'dev' AND dropout > 0")
    [row] = store.run("reads/probe_weights", {"probe": stored["probe"]})
    assert Probe.from_bytes(stored["kind"], row["weights"]).weights[0].shape == (128, 32)
    with store.snapshot():
        assert all(store.arrow_of(f"queries/{q.name}", q.parameters or None).schema for q in catalog.scripts("queries"))
    assert run_query(store, "clean-scores").num_rows == len(store.query("FROM experiments")) >= 3
    report = json.loads(write_report(store, tmp_path / "report.json").read_text())
    assert {"verdicts", "effect", "analyses", "probes"} <= {section["id"] for section in report["sections"]}


@RELEASES
def test_commands_flags_queries_and_functions_are_kept(release):
    assert set(read_text(HERE / release / "interface.txt").splitlines()) - set(interface()) == set()
