"""Reading a shard of any format, and copying it without some of its documents."""

import json
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BufferedIOBase
from typing import Any

import pyarrow as pa

from ....core.compression import READ_ERRORS
from ....core.errors import TagleakError
from ....core.records.fields import TEXT_FIELDS
from ....core.wording import listed
from ...settings import ReadSettings
from .. import remote
from ..blocks import Block, ShardError
from ..records import NO_TEXT
from ..shards import Shard
from ..source import Source, open_shard
from . import READERS, format_of

_FEW_LOST = 20  # bad records that a shard may have even if it has fewer documents
_ADDRESS = re.compile(r"://|/line\d+$")


@contextmanager
def opened(shard: Shard, settings: ReadSettings) -> Iterator[Source]:
    """A shard's source. Whatever goes wrong in reading it becomes a `ShardError`."""
    try:
        with open_shard(shard) as file:
            yield Source(file, shard, settings)
    except TagleakError as error:
        raise ShardError(str(error)) from error
    except EOFError as error:
        raise ShardError("its compressed stream is cut short. Fetch the file again.") from error
    except (*READ_ERRORS, pa.ArrowException, UnicodeDecodeError) as error:  # the last is of a damaged Arrow schema
        reason = remote.scrubbed(getattr(error, "strerror", None) or str(error), shard.location)
        raise ShardError(f"it cannot be read: {reason.rstrip('.')}.") from error


def read_blocks(source: Source) -> Iterator[Block]:
    """The shard's records, in blocks that depend only on its content."""
    name, hides_source = format_of(source), None
    for block in _mostly_read(READERS[name].read(source)):
        if hides_source is None:
            hides_source = _names_each_document(block, source.settings)
        yield replace(block, format=name, record=partial(_sourceless, block.record) if hides_source else block.record)


def _mostly_read(parts: Iterable[Block]) -> Iterator[Block]:
    """A shard that lost more records than it gave documents was not searched, so it must clear no sentence."""
    documents = lost = 0
    unread: frozenset[str] = frozenset()
    for block in parts:
        documents += len(block.sizes) - len(block.not_documents)
        unread = unread or block.unread
        lost += sum(bool(fault and (fault != NO_TEXT or unread)) for fault in block.not_documents.values())
        yield block
    if documents and lost > max(documents, _FEW_LOST):
        advice = f"Give --text-field for each text: these were not read: {listed(sorted(unread), 12)}."
        advice = advice if unread else "Mend the file, or give --layout files."
        raise ShardError(f"{lost:,} of its {lost + documents:,} records could not be searched. {advice}")


def _names_each_document(block: Block, settings: ReadSettings) -> bool:
    """Whether the field `source` says where each document is from, as RedPajama's does, and so is no subset."""
    if settings.subset_field or settings.id_field == "source":
        return False
    lines = range(block.first_line, block.last_line + 1)[:200]
    sources = [str(source) for line in lines if (source := block.record(line).get("source")) is not None]
    return any(map(_ADDRESS.search, sources[:1])) or (len(sources) >= 30 and len(set(sources)) > 0.9 * len(sources))


def _sourceless(record: Callable[[int], Mapping[str, Any]], line: int) -> Mapping[str, Any]:
    return {**record(line), "source": None}


def is_misread(shard: Shard, settings: ReadSettings, stored: Mapping[str, Any]) -> bool:
    """Whether an unchanged shard has other documents now than when it was scanned, going by its start.

    Its neighbours may have changed, and with them its format. Release 1.0, which stored no format, knew only three,
    and took one field of each record.
    """
    has_moved = json.loads(stored["settings"])["among_loose_files"] != shard.among_loose_files
    if not stored["lines"] or (stored["layout"] and not has_moved):
        return has_moved
    try:
        with opened(shard, settings) as source:
            name = format_of(source)
            if stored["layout"] or name not in ("jsonl", "parquet", "files"):
                return name != stored["layout"]
            if name == "files" or not (block := next(READERS[name].read(source), None)):
                return stored["lines"] > 1
    except ShardError as error:
        return error.__cause__ is None  # a file that cannot be had now keeps its rows
    passed_over = NO_TEXT in (stored["first_bad_record"] or "") and NO_TEXT not in block.not_documents.values()
    is_plain = len(block.fields) == 1 and block.fields <= {*TEXT_FIELDS, *settings.text_fields}
    was_whole = stored["status"] == "complete" and block.last_line > stored["lines"]
    return passed_over or was_whole or not is_plain or _names_each_document(block, settings)


def documents_at(shard: Shard, settings: ReadSettings, lines: Collection[int]) -> Iterator[Block]:
    """Some lines, in order, each as a block of its own."""
    wanted = sorted(lines, reverse=True)
    with opened(shard, settings) as source:
        for block in read_blocks(source):
            while wanted and wanted[-1] <= block.last_line:
                line = wanted.pop()
                yield block.lines(line, line)
            if not wanted:
                return


def rewrite(shard: Shard, settings: ReadSettings, lines: Collection[int], output: BufferedIOBase) -> None:
    """Every other record stays as it is, and the shard keeps its format and compression."""
    with opened(shard, settings) as source:
        if not lines:
            shutil.copyfileobj(source.file, output, 1 << 20)
        elif write := READERS[format_of(source)].write:
            write(source, lines, output)
        else:
            raise ShardError("its format cannot be written.")
