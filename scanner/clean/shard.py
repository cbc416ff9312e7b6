"""Cleaning one shard, in a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...core.errors import TagleakError
from ...core.nested import field_value
from ...core.outputs import OutputFile
from ..readers.blocks import ShardError
from ..readers.formats.reading import documents_at, rewrite
from ..readers.shards import Shard, has_changed
from ..settings import ReadSettings


@dataclass(frozen=True)
class Task:
    work: str  # identifies all that decides the result
    shard: Shard
    reading: ReadSettings
    lines: frozenset[int]  # of the documents that leak
    id_field: str | None  # to read for each of them
    target: OutputFile | None  # None where nothing is to be written


def clean_shard(task: Task, send: Callable[[Any], None], _spare_cores: Callable[[], int]) -> None:
    """Sends the task's `work`, and by line what the list says of each document besides what the database knows."""
    try:
        details = _details(task) if task.lines else {}
        if task.target:
            with task.target.writing(task.work) as output:
                rewrite(task.shard, task.reading, task.lines, output)
                if has_changed(task.shard):
                    raise ShardError("it changed while it was read. Scan again.")
    except (ShardError, OSError) as error:
        raise TagleakError(f"cannot be cleaned: {error}") from error
    send((task.work, details))


def _details(task: Task) -> dict[str, dict[str, Any]]:
    details: dict[str, dict[str, Any]] = {}
    for block in documents_at(task.shard, task.reading, task.lines):
        details[str(block.first_line)] = own = {"bytes": int(block.sizes[0])}
        if task.id_field:
            value = field_value(block.record(block.first_line), task.id_field)
            own |= {"id": None if value is None else str(value)}
    return details
