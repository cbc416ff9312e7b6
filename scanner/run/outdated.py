"""Before a scan, dropping the stored shards whose rows must not stay, and following those that moved."""

import logging
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ...core.db.store import Row, Writer
from ...core.wording import counted
from ..readers.formats.reading import is_misread
from ..readers.names import without_documents
from ..readers.shards import Shard, is_excluded, is_gone
from ..settings import ScanSettings
from .identity import shard_id

log = logging.getLogger(__name__)


def drop_unwanted(writer: Writer, rows: list[Row], settings: ScanSettings) -> list[Row]:
    """Forget the unfinished shards that are now excluded, and the files that are no shards. Gives the others."""
    idle = without_documents({row["path"]: row["size"] for row in rows})
    given_up = [row for row in rows if row["status"] != "complete" and is_excluded(row["path"], settings.exclude)]
    drop(writer, given_up, "unfinished and now excluded")
    drop(writer, [row for row in rows if row["path"] in idle], "a marker or an index, with no documents")
    excluded = {row["path"] for row in given_up}
    return [row for row in rows if row["path"] not in idle and row["path"] not in excluded]


def drop_misread(writer: Writer, stored: list[Row], shards: dict[int, Shard], settings: ScanSettings) -> None:
    """Forget the shards whose documents are now others, though the file and the settings are the same."""
    rows = [row for row in stored if row["shard_id"] in shards]
    reading = settings.reading
    with ThreadPoolExecutor(8) as pool:  # the start of a remote shard is slow to come
        verdicts = pool.map(lambda row: is_misread(shards[row["shard_id"]], reading, row), rows)
        misread = [row for row, verdict in zip(rows, verdicts, strict=True) if verdict]
    drop(writer, misread, "not read before as it is read now")


def follow_moves(writer: Writer, stored: list[Row], shards: dict[int, Shard], settings: ScanSettings) -> None:
    """A new file that has the content of one which is gone takes its place, so that it counts once.

    It keeps that one's rows if nothing else about it differs.
    """
    known = {row["path"] for row in stored}
    new = {key: shard for key, shard in shards.items() if shard.path not in known and shard.fingerprint is not None}
    gone = defaultdict(list)
    for row in stored if new else ():
        if is_gone(row["path"]):  # earlier releases stored no fingerprint
            gone[row["size"], row["name"] if row["fingerprint"] is None else row["fingerprint"]].append(row)
    moves, replaced = [], []
    for key, shard in new.items():
        if rows := gone[shard.size, shard.fingerprint] or gone[shard.size, shard.name]:
            row = rows.pop(0)
            is_same = shard.name == row["name"] and not shard.series and not is_misread(shard, settings.reading, row)
            if is_same and shard_id(replace(shard, path=row["path"]), settings) == row["shard_id"]:
                moves.append({"old_id": row["shard_id"], "new_id": key, "path": shard.path})
            else:
                replaced.append(row)
    drop(writer, replaced, "gone, and found again in another place")
    if moves:
        log.info("Keeping the rows of %s that moved.", counted(len(moves), "shard"))
        writer.put("move_shards", {"moves": moves})
        writer.flush()


def drop(writer: Writer, rows: list[Row], reason: str) -> None:
    if rows:
        log.info("Dropping the rows of %s: %s.", counted(len(rows), "shard"), reason)
        writer.put("drop_shards", {"dropped": [{"shard_id": row["shard_id"]} for row in rows]})
        writer.flush()
