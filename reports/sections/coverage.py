"""How much of each corpus was read, and what was not."""

import json
from collections.abc import Iterable
from pathlib import PurePath

from rich.filesize import decimal

from ...core.db.corpora import is_held_out
from ...core.db.store import Row, Store
from ...core.wording import counted, listed
from ..blocks import Block, Section, Table, Text

_MOST_SHARDS, _MOST_NAMES, _MOST_REJECTED = 50, 12, 200
INDEX_LIMIT = "An index matches exact tokens and can miss a copy, so what was not found in it counts as not checked."
OUTDATED = "It was searched with older matching rules: running the scan again brings this up to date."


def corpora(store: Store) -> dict[str, Row]:
    """Each corpus's counts and settings, with three texts.

    `read` says how much of it was searched, `narrowed` what was left out, and `caution` why a copy may be missed.
    """
    methods = {row["corpus"]: row for row in store.run("reads/corpus_methods")}
    rows = [row | methods[row["corpus"]] for row in store.run("reads/corpus_summary")]
    rows = [row | {"narrowed": _narrowed(row), "rejected": _rejected(store, row["corpus"])} for row in rows]
    return {row["corpus"]: row | {"read": _read(row), "caution": _caution(row)} for row in rows}


def _narrowed(corpus: Row) -> str:
    ways = {"text_fields": "only these fields were searched", "unread_fields": "these were not searched"}
    return ", and ".join(f"{way}: {listed(corpus[key], _MOST_NAMES)}" for key, way in ways.items() if corpus[key])


def _rejected(store: Store, corpus: str) -> str:
    rows = [row for row in store.run("reads/rejection_counts") if row["corpus"] == corpus]
    each = listed([f"{row['copies']:,} of {row['dataset']} {row['split']}" for row in rows], _MOST_NAMES)
    total = sum(row["copies"] for row in rows)
    what = "1 match was" if total == 1 else f"{total:,} matches were"
    return f"{what} rejected in review as false, and not counted ({each})." if rows else ""


def _read(corpus: Row) -> str:
    if corpus["index"]:
        return f"looked up in the index {PurePath(corpus['index']).name or corpus['index']}"
    read = f"{corpus['complete']:,} of {counted(corpus['shards'], 'shard')} read in full, {decimal(corpus['bytes'])}"
    read += f", {counted(corpus['bad_records'], 'bad record')}" if corpus["bad_records"] else ""
    return read + (f", but {corpus['narrowed']}" if corpus["narrowed"] else "")


def _caution(corpus: Row) -> str:
    parts = [INDEX_LIMIT] if corpus["index"] else []
    if corpus["outdated"]:
        parts.append(OUTDATED)
    if not corpus["index"] and corpus["complete"] < corpus["shards"]:
        parts.append("Not all of it was read.")
    return " ".join(filter(None, [*parts, corpus["rejected"]]))


def paraphrases(corpora: Iterable[Row]) -> str:
    """Whether all of some corpora, or a row of `leakage`, were searched for paraphrases and translations."""
    rows = list(corpora)
    if not any(row["paraphrases"] for row in rows):
        return "Paraphrases and translations were not searched for."
    if not all(row["paraphrases"] for row in rows):
        return "Paraphrases were searched for only in part."
    if not all(row["translation_model"] for row in rows):
        return "Paraphrases were searched for, though many are missed, and translations were not."
    models = listed(sorted({row["translation_model"] for row in rows}), _MOST_NAMES)
    return f"Paraphrases were searched for, and translations with {models}, though many are missed."


def how_read(corpus: Row) -> str:
    """A scanned corpus's formats and fields, and the settings that were given."""
    given = {
        f"{name.replace('_', ' ')} {' and '.join(value) if isinstance(value, list) else value}"
        for settings in corpus["settings"]
        for name, value in json.loads(settings).items()
        if value not in (None, [], "") and not isinstance(value, bool)
    }
    lists = {"Format": corpus["layouts"], "Fields searched": corpus["fields"]}
    lists |= {"Passed over": corpus["unread_fields"], "Settings": sorted(given) or ["the defaults"]}
    return " ".join(f"{title}: {listed(names, _MOST_NAMES)}." for title, names in lists.items() if names)


def section(store: Store) -> Section | None:
    read = corpora(store).values()
    if not read:
        return None
    counts = ["shards", "complete", "partial", "failed", "pending", "documents", "bad_records"]
    rows = [[corpus["corpus"], *(corpus[name] for name in counts), decimal(corpus["bytes"])] for corpus in read]
    columns = ["corpus", *(name.replace("_", " ") for name in counts), "read"]
    blocks: list[Block] = [Table("corpora", "Shards by status, and the decompressed bytes read.", columns, rows)]
    blocks += [Text(how_read(one), "note", f"{one['corpus']}.") for one in read if not one["index"]]
    if lookups := store.query("FROM lookups ORDER BY corpus, dataset, split"):
        names = ["corpus", "dataset", "split", "items", "asked", "queries", "capped"]
        caption = (
            "What was looked up in an index. Capped: items with more hits than were fetched. Above, such a corpus "
            f"counts only the text that was fetched. {INDEX_LIMIT}"
        )
        blocks.append(Table("lookups", caption, names, [[row[name] for name in names] for row in lookups]))
    if unread := store.run("queries/unread"):
        caption = f"Shards not read whole, or with bad records ({min(len(unread), _MOST_SHARDS)} of {len(unread):,})."
        names = ["corpus", "name", "status", "documents", "bad_records", "error"]
        rows = [[shard[name] for name in names] for shard in unread[:_MOST_SHARDS]]
        blocks.append(Table("unread", caption, [name.replace("_", " ") for name in names], rows))
    if rejected := store.query("FROM rejections WHERE NOT stale"):
        caption = f"Matches that were rejected in review ({min(len(rejected), _MOST_REJECTED)} of {len(rejected):,})."
        names = ["corpus", "dataset", "split", "position", "shard", "line", "level", "text", "note"]
        shown = (row | {"shard": PurePath(row["shard"]).name} for row in rejected[:_MOST_REJECTED])
        blocks.append(Table("rejections", caption, names, [[row[name] for name in names] for row in shown]))
    shards = store.query("SELECT corpus, shard, name FROM shards ORDER BY name")
    if held_out := [row["name"] for row in shards if is_held_out(row["shard"])]:
        text = f"The scan includes {listed(held_out, 3)}, named like held-out text, which models are not trained on."
        blocks.append(Text(text, "caution"))
    return Section("coverage", "What was read", blocks)
