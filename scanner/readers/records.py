"""From a format's records to blocks, and the checks that a shard's fields are understood."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.nested import field_value
from ...core.packing import packed
from ...core.records.fields import TEXT_FIELDS, field_names, holds_text
from ...core.wording import storable
from ..settings import ReadSettings
from . import blocks
from .blocks import Block, ShardError
from .texts import document_of, is_prose, unread_texts

# The fields of a record, or what is wrong with it, or None for a blank line; and its bytes in the shard.
Record = tuple[dict[str, Any] | str | None, int]
NO_TEXT, TOO_DEEP = "without text", "nested more deeply than the limit of about 300 levels"
_PATIENCE = 1000  # lines with no document among them, before a shard is given up
LOOKED_AT = 20  # records of each block in which unread texts are looked for, besides those with new fields


def batched(records: Iterable[Record]) -> Iterator[list[Record]]:
    """The records of each block. If the shard fails, those before the fault are given first."""
    batch: list[Record] = []
    size = 0
    try:
        for record in records:
            batch.append(record)
            if (size := size + record[1] + 100) >= blocks.BLOCK_BYTES:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def record_blocks(batches: Iterable[list[Record]], settings: ReadSettings) -> Iterator[Block]:
    """A block for each batch."""
    return understood(_blocks(batches, settings.text_fields), settings)


def _blocks(batches: Iterable[list[Record]], given: Sequence[str]) -> Iterator[Block]:
    line = 1
    for batch in batches:
        yield block_of(batch, line, given)
        line += len(batch)


def understood(parts: Iterable[Block], settings: ReadSettings) -> Iterator[Block]:
    """A shard's blocks, as soon as a document shows that its fields are understood."""
    seen: dict[str, None] = {}
    read: set[str] = set()
    held: list[Block] = []
    for block in parts:
        held.append(block)
        if not read:
            records = list(map(block.record, range(block.first_line, block.last_line + 1)[:_PATIENCE]))
            seen |= dict.fromkeys(name for record in records for name in field_names(record))
            if block.fields:
                _check_other_fields(records, list(seen), settings)
        read.update(block.fields)
        if read:
            yield from held
            held = []
        elif block.last_line >= _PATIENCE or len(held) > 25:
            break
    if held and not seen:
        faults = [f"line {n} is {fault}." for block in held for n, fault in block.not_documents.items() if fault]
        raise ShardError(f"it has no records: {faults[0]}" if faults else "it is empty.")
    missing = [name for name in settings.text_fields if name not in read]
    if held or (seen and missing):
        raise missing_field("--text-field", missing or [*TEXT_FIELDS, "messages", "instruction"], list(seen))


def block_of(batch: Sequence[Record], first_line: int, given: Sequence[str]) -> Block:
    texts = []
    not_documents: dict[int, str | None] = {}
    read: set[str] = set()
    unread: set[str] = set()
    names = None
    for line, (record, _) in enumerate(batch, first_line):
        text = None
        if isinstance(record, dict):
            try:
                text, fields = document_of(record, given)
            except RecursionError:
                not_documents[line] = TOO_DEEP
            else:
                read.update(fields)
                if record.keys() != names or line < first_line + LOOKED_AT or text is None:
                    names = record.keys()
                    unread.update(unread_texts(record, fields, text or ""))
        if text is None:
            not_documents.setdefault(line, NO_TEXT if isinstance(record, dict) else record)
        texts.append(_encoded(text or ""))

    def record_at(line: int) -> Mapping[str, Any]:
        record = batch[line - first_line][0]
        return record if isinstance(record, dict) else {}

    sizes = np.array([size for _, size in batch], np.int64)
    return Block(first_line, *packed(texts), sizes, not_documents, record_at, frozenset(read), frozenset(unread))


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return storable(text).encode()


def are_documents(records: Sequence[Mapping[str, Any]], settings: ReadSettings) -> bool:
    """Whether a table's first records are a corpus's. A table with a row for each word is one document."""
    if settings.text_field or not records:
        return True
    texts = [document_of(record, ())[0] for record in records if any(map(holds_text, record))]
    return 2 * len(texts) > len(records) and (len(records[0]) == 1 or any(is_prose(text or "") for text in texts))


def missing_field(option: str, wanted: Sequence[str], seen: Sequence[str]) -> ShardError:
    names = ", ".join(seen[:30]) or "none"
    advice = f"Give {option}" + (", or --layout files" if option == "--text-field" else "")
    return ShardError(f"its records have no field {' or '.join(map(repr, wanted))}. The fields are: {names}. {advice}.")


def _check_other_fields(records: Sequence[Mapping[str, Any]], names: Sequence[str], settings: ReadSettings) -> None:
    for option, name in (("--subset-field", settings.subset_field), ("--id-field", settings.id_field)):
        if name and name not in names and all(field_value(record, name) is None for record in records):
            raise missing_field(option, [name], names)
