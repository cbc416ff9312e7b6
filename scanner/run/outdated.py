"""Dropping, before a scan, the stored shards whose rows must not stay."""

import logging
from concurrent.futures import ThreadPoolExecutor

from ...core.db.store import Row, Writer
from ...core.wording import counted
from ..readers.formats.reading import is_misread
from ..readers.names import without_documents
from ..readers.shards import Shard, is_excluded
from ..settings import ScanSettings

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


def drop(writer: Writer, rows: list[Row], reason: str) -> None:
    if rows:
        log.info("Dropping the rows of %s: %s.", counted(len(rows), "shard"), reason)
        writer.put("drop_shards", {"dropped": [{"shard_id": row["shard_id"]} for row in rows]})
        writer.flush()
