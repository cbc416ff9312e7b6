"""Listing, pruning and removing corpora, and reading one of their documents again."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.arguments import several
from ..core.db.corpora import get_corpus
from ..core.db.store import Row, Store, Writer
from ..core.errors import InputError, TagleakError
from .readers import remote
from .readers.blocks import ShardError
from .readers.formats.reading import documents_at
from .readers.shards import describe, is_excluded, is_gone
from .run.scanning import only_scan
from .run.stored import located, stored_rows


@dataclass(frozen=True)
class CorpusDocument:
    """A document of a corpus, with the dataset sentences and items that it holds."""

    shard: str
    line: int
    text: str
    matches: list[Row]  # dataset, split, position, level, start, end, step, and the marks of words and answers


def list_corpora(store: Store) -> list[Row]:
    """Each corpus, with its shards by status and how much of them was read.

    Args:
        store: The database.
    """
    return store.run("reads/corpus_summary")


def remove_corpus(store: Store, name: str) -> None:
    """Forget a corpus and all that was found in it. Its files stay, and so do the verdicts of `review`.

    Args:
        store: The database.
        name: The corpus.
    """
    get_corpus(store, name)
    with store.writer() as writer, only_scan(store):
        _forget(writer, store, name, store.run("reads/stored_shards", {"corpus": name}))


def prune_corpus(store: Store, name: str, paths: Sequence[str] = ()) -> list[str]:
    """Forget the shards of a corpus whose files are gone, and give their paths.

    Args:
        store: The database.
        name: The corpus.
        paths: Globs of further shards to forget, such as URLs, or copies that are still there.
    """
    get_corpus(store, name)
    with store.writer() as writer, only_scan(store):
        rows = [
            row for row in stored_rows(store, name) if is_gone(row["path"]) or is_excluded(row["path"], several(paths))
        ]
        _forget(writer, store, name, rows)
    return [row["path"] for row in rows]


def _forget(writer: Writer, store: Store, corpus: str, rows: list[Row]) -> None:
    if len(rows) == len(store.run("reads/stored_shards", {"corpus": corpus})):
        for statement in ("forget_index", "forget_corpus"):
            writer.put(statement, {"corpora": [{"corpus": corpus}]})
    if rows:
        writer.put("drop_shards", {"dropped": [{"shard_id": row["shard_id"]} for row in rows]})
    writer.flush()


def corpus_document(store: Store, name: str, shard: str | Path, line: int) -> CorpusDocument:
    """Read a document from its shard again, which must not have changed.

    Args:
        store: The database.
        name: The corpus.
        shard: The shard's path, or any end of it that no other shard has, such as its name.
        line: The document's line, from 1, as `overlap` gives it.
    """
    row = _named(stored_rows(store, name), str(shard))
    matches = store.run("reads/document_matches", {"corpus": name, "shard": row["path"], "line": line})
    return CorpusDocument(row["path"], line, _text(name, row, line), matches)


def _text(corpus: str, row: Row, line: int) -> str:
    [stored] = located(corpus, [row])
    stored.require_unchanged()
    is_past = line < 1 or (row["status"] == "complete" and line > row["lines"])
    try:
        block = None if is_past else next(documents_at(stored.shard, stored.settings.reading, [line]), None)
    except ShardError as error:
        raise InputError(row["path"], None, str(error)) from error
    if block is None:
        raise InputError(row["path"], None, f"has no line {line}. The scan read lines 1 to {row['lines']:,}.")
    if line in block.not_documents and not block.data(0):
        raise InputError(row["path"], line, f"is no document: it is {block.faults.get(line, 'blank')}.")
    return block.data(0).decode("utf-8", "replace")


def _named(rows: list[Row], shard: str) -> Row:
    path = remote.public(shard) if remote.is_url(shard) else describe(shard).path
    found = [row for row in rows if row["path"] == path] or [row for row in rows if row["path"].endswith(f"/{shard}")]
    if len(found) != 1:
        problem = "Several shards end in" if found else "The corpus has no shard"
        examples = ", ".join(row["path"] for row in (found or rows)[:3])
        raise TagleakError(f"{problem} {remote.public(shard)!r}. Give a path such as: {examples}")
    return found[0]
