"""The subsets, web sites, shards and documents that leak most, of all the benchmarks together."""

from ....core.db.store import Row
from ....core.wording import LEVEL_WORDS, listed
from ...blocks import Count, Table

_LISTED = 10
_KINDS = {"subset": "subsets", "site": "web sites", "shard": "shards", "document": "documents"}
_TITLES = {"sentences": "found", "labelled": LEVEL_WORDS["labelled"], "datasets": "of the benchmarks"}


def source_name(row: Row) -> str:
    if row["kind"] in ("subset", "site"):
        return row["source"].partition(":")[2]
    return row["name"] if row["kind"] == "shard" or row["whole_file"] else f"{row['name']}, line {row['line']}"


def source_tables(sources: list[Row]) -> list[Table]:
    tables = []
    for kind, plural in _KINDS.items():
        if rows := [row for row in sources if row["kind"] == kind][:_LISTED]:
            names = ["shard", "line", "subset"] if kind == "document" else [kind]
            part = f" (the first {_LISTED} of {rows[0]['of_kind']:,})" if rows[0]["of_kind"] > _LISTED else ""
            columns = ["corpus", *names, "sentences", "labelled", "datasets"]
            caption = f"The {plural} that leak most{part}."
            tables.append(Table(f"leaking-{kind}s", caption, columns, list(map(_row, rows)), titles=_TITLES))
    return tables


def _row(row: Row) -> list[object]:
    line = None if row["whole_file"] else row["line"]
    names = [row["name"], line, row["subset"]] if row["kind"] == "document" else [source_name(row)]
    where = {key: row[key] for key in ("corpus", "source")}
    counts = (Count(row[level], where | {"level": level}) for level in ("found", "labelled"))
    return [row["corpus"], *names, *counts, listed(row["datasets"], 3)]
