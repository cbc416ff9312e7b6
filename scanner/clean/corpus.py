"""Writing a corpus without the documents that leak."""

import json
import logging
import posixpath
import shlex
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core.arguments import require_at_least, several
from ...core.datasets import get_dataset, list_datasets
from ...core.db.corpora import warn_of_unsearched
from ...core.db.store import Row, Store
from ...core.errors import InputError, TagleakError
from ...core.files import replacing
from ...core.identity import digest
from ...core.nested import field_value
from ...core.progress import progress
from ...core.wording import counted
from ..readers.blocks import ShardError
from ..readers.formats.reading import documents_at, rewrite
from ..readers.names import DROPPED_LIST
from ..readers.shards import Shard
from ..run.cautions import warn_of_neighbours
from ..run.pool import Lost, cores, run_locally
from ..run.stored import StoredShard, located, stored_rows
from ..settings import ReadSettings
from .levels import Level, at_least, checked_splits

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Task:
    shard: Shard
    reading: ReadSettings
    lines: frozenset[int]
    wants_ids: bool
    target: Path | None  # None where nothing is to be written
    receipt: Path  # says that this very task is done, and holds its ids


def clean_corpus(
    store: Store,
    name: str,
    folder: str | Path,
    level: Level = "text",
    splits: Sequence[str] = ("dev", "test"),
    *,
    datasets: Sequence[str] = (),
    max_documents: int | None = None,
    list_only: bool = False,
    id_field: str | None = None,
    workers: int | None = None,
) -> list[Row]:
    """Copy a corpus's shards into a folder, less the documents that hold a sentence at the level or worse.

    The dropped documents are returned, and listed in the folder.

    Args:
        store: The database.
        name: The corpus's name.
        folder: Where to write the copy.
        level: The weakest level of exposure that drops a document.
        splits: The splits whose leaks count.
        datasets: The datasets whose leaks count. By default all.
        max_documents: A sentence that stands in more different documents is taken for boilerplate, and drops none.
        list_only: Write only the list.
        id_field: The field of each dropped document to put in the list. By default the scan's.
        workers: The cores to use. By default all.
    """
    require_at_least(1, max_documents=max_documents, workers=workers)
    stored = stored_rows(store, name)
    leaking = [get_dataset(store, dataset) for dataset in several(datasets)] or list_datasets(store)
    names, splits = [dataset.name for dataset in leaking], checked_splits(splits, leaking)
    _require_whole_scan(store, name, stored, names)
    chosen = {"corpus": name, "levels": at_least(level), "splits": splits, "datasets": names}
    dropped = store.run("reads/leaking_lines", chosen | {"most": max_documents})
    [short] = store.run("reads/too_short_sentences", {key: chosen[key] for key in ("corpus", "splits", "datasets")})
    if left := short["unseen" if level == "too_short" else "sentences"]:
        seen = left - short["unseen"]
        advice = f" {seen:,} of them were seen: --level too_short drops those documents too." if seen else ""
        log.warning("The corpus may still hold %s too short to tell.%s", counted(left, "sentence"), advice)
    tasks = _tasks(located(name, stored), dropped, Path(folder), list_only, id_field)
    due = [task for task in tasks if not task.receipt.exists() or (task.target and not task.target.exists())]
    with (
        progress("Cleaning", len(due), "shards") as advance,
        closing(run_locally(_work, due, workers or cores())) as messages,
    ):
        for message in messages:
            if isinstance(message, Lost):
                raise InputError(message.task.shard.path, None, message.reason)
            advance(message or 0)
    ids = {task.shard.path: json.loads(task.receipt.read_text()) for task in tasks if task.wants_ids}
    dropped = [row | {"id": ids[row["shard"]][str(row["line"])]} if row["shard"] in ids else row for row in dropped]
    with replacing(Path(folder, DROPPED_LIST)) as file:
        file.writelines(json.dumps(row).encode() + b"\n" for row in dropped)
    return dropped


def _require_whole_scan(store: Store, corpus: str, stored: list[Row], datasets: list[str]) -> None:
    if not datasets:
        raise TagleakError("There is no dataset to clean the corpus of. Add one, and scan again.")
    for row in stored:
        if row["status"] != "complete":
            advice = "Scan again, with --exclude for it if it cannot be read."
            raise InputError(row["path"], None, f"was not scanned whole (it is {row['status']}). {advice}")
    for row in store.query(
        "SELECT dataset, outdated FROM private.coverage WHERE corpus = ? AND NOT complete", [corpus]
    ):
        if row["dataset"] in datasets and row["outdated"]:
            raise TagleakError(f"Older matching rules searched for {row['dataset']}, and missed copies. Scan again.")
        if row["dataset"] in datasets:
            scan = f"tagleak scan --corpus {shlex.quote(corpus)}"
            raise TagleakError(f"Not every shard was searched for {row['dataset']}. Run: {scan}")
    warn_of_unsearched(store, corpus)
    warn_of_neighbours(corpus, stored)


def _tasks(
    stored: list[StoredShard], dropped: list[Row], folder: Path, list_only: bool, id_field: str | None
) -> list[_Task]:
    lines: dict[str, set[int]] = defaultdict(set)
    for row in dropped:
        lines[row["shard"]].add(row["line"])
    paths = [one.shard.path.replace("://", "/", 1) for one in stored]
    root = posixpath.commonpath(["/" + posixpath.dirname(path) for path in paths])
    targets = [folder / posixpath.relpath("/" + path, root) for path in paths]
    sources = {Path(one.shard.path).resolve() for one in stored}
    if not list_only and any(target.resolve() in sources for target in targets):
        raise TagleakError(f"{folder} holds the corpus itself. Choose another folder.")
    tasks, stale = [], []
    for one, target in zip(stored, targets, strict=True):
        row, shard = one.row, one.shard
        one.require_unchanged()
        if row["layout"] == "tokens" and not list_only:
            advice = "Give --list-only for the documents to drop, or clean the text and tokenise it again"
            raise InputError(shard.path, None, f"is a token file, which cannot be written back. {advice}.")
        own = frozenset(lines[shard.path])
        wants_ids = bool(own) and id_field not in (None, one.settings.id_field)
        is_written = not list_only and len(own) < row["documents"]  # an empty shard would look like a broken one
        work = digest([row["shard_id"], sorted(own), wants_ids and id_field])
        receipt = folder / ".tagleak" / f"{digest([str(target.relative_to(folder)), list_only])}" / work
        if not receipt.exists():  # whatever an earlier run wrote here, it wrote with other settings
            stale += [*receipt.parent.glob("*"), *([target] if not list_only and receipt.parent.exists() else [])]
        if is_written or wants_ids:
            reading = replace(one.settings.reading, id_field=id_field)
            tasks.append(_Task(shard, reading, own, wants_ids, target if is_written else None, receipt))
    for path in stale:
        path.unlink(missing_ok=True)
    return tasks


def _work(task: _Task, send: Callable[[Any], None], _spare_cores: Callable[[], int]) -> None:
    try:
        ids = {}
        for block in documents_at(task.shard, task.reading, task.lines) if task.wants_ids else ():
            value = field_value(block.record(block.first_line), task.reading.id_field or "")
            ids[block.first_line] = None if value is None else str(value)
        task.receipt.parent.mkdir(parents=True, exist_ok=True)
        if task.target:
            rewrite(task.shard, task.reading, task.lines, task.target)
    except (ShardError, OSError) as error:
        raise TagleakError(f"cannot be cleaned: {error}") from error
    with replacing(task.receipt) as file:
        file.write(json.dumps(ids).encode())
    send(1)
