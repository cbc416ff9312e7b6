import os
import subprocess
import sys

import pytest

from tagleak.sql import catalog


@pytest.fixture(autouse=True)
def created(store):
    with store.writer():
        pass


def test_no_argument_lists_views_and_queries(cli):
    listed = {row["name"]: row for row in cli.json("sql")}
    assert listed["leakage"]["kind"] == "view" and listed["label-by-treebank"]["parameters"] == "label=CCONJ"


def test_every_named_query_runs(cli):
    for query in catalog.scripts("queries"):
        assert cli("sql", query.name, "--format", "csv").stdout.strip(), query.name


def test_sql_can_change_nothing(cli, tmp_path):
    for query in (
        f"COPY (SELECT 1) TO '{tmp_path}/x'",
        "DELETE FROM private.history",
        "SET enable_external_access = true",
    ):
        cli("sql", query, status=1)
    assert not (tmp_path / "x").exists()


def test_hostile_text_stays_text(cli):
    query = ("sql", "SELECT $text AS a, -1 AS a, 'nan'::DOUBLE AS n", "-p", "text==1+1\x1b[2J")
    header, row = cli(*query, "--format", "csv").stdout.splitlines()
    assert header in ("a,a_2,n", "a,a_1,n") and row == "'=1+1\\x1b[2J,-1,nan"  # DuckDB 1.5 gives a_1 itself
    assert "\x1b" not in cli(*query).stdout
    assert cli.json(*query) == [dict(zip(header.split(","), ["=1+1\x1b[2J", -1, None], strict=True))]


def test_errors_are_short(cli, tmp_path):
    assert "tagleak sql" in cli("sql", "leekage", status=2).stderr
    assert len(cli("sql", "-", input="SELECT nothing FROM shards", status=1).stderr.splitlines()) <= 2
    assert "no database" in cli("sql", "leakage", "--db", tmp_path / "typo", status=1).stderr


def test_a_closed_pipe_ends_quietly(store):
    command = [sys.executable, "-m", "tagleak.cli", "sql", "FROM range(100000)", "--db", store.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_results_are_utf8_in_any_locale(store):
    command = [sys.executable, "-m", "tagleak.cli", "sql", "SELECT chr(26481) AS a", "--format", "csv"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "TAGLEAK_DB": str(store.path)}
    assert subprocess.check_output(command, env=environment).decode().split() == ["a", "東"]
