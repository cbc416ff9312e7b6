"""From Arrow's batches to blocks, for Parquet and Arrow files. A row is a line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.arrow_values import python_rows, python_value
from ...core.packing import packed
from ...core.records.fields import SUBSET_FIELDS, TEXT_FIELDS, URL_FIELDS, meaning
from ..settings import ReadSettings
from . import blocks
from .blocks import TOO_LARGE, Block
from .records import NO_TEXT, Record, missing_field, record_blocks
from .texts import unread_texts

BATCH_ROWS = 256


def text_column(schema: pa.Schema, settings: ReadSettings) -> str | None:
    """The one column of strings that is all of each document, if there is one. It is read without Python."""
    types = {field.name: field.type for field in _flat(schema.empty_table()).schema}
    for option, name in (("--subset-field", settings.subset_field), ("--id-field", settings.id_field)):
        if name and name not in types:
            raise missing_field(option, [name], list(types))
    marks = [field for field in schema if meaning(field.name).marks_exchange]
    has_several = any(meaning(field.name).is_answer or not pa.types.is_primitive(field.type) for field in marks)
    if len(settings.text_fields) > 1 or (has_several and not settings.text_fields):
        return None
    name = next((name for name in settings.text_fields or TEXT_FIELDS if name in types), None)
    is_text = name and not pa.types.is_nested(types[name]) and re.search("string|binary", str(types[name]))
    return name if is_text else None


def kept_columns(settings: ReadSettings) -> list[str]:
    """What is stored of a document besides its text."""
    return [name for name in (settings.id_field, settings.subset_field, *SUBSET_FIELDS, *URL_FIELDS) if name]


def column_blocks(batches: Iterable[pa.RecordBatch], column: str | None, settings: ReadSettings) -> Iterator[Block]:
    """The blocks of a text column, or with none those of whole records."""
    parts = (batch.slice(start, BATCH_ROWS) for batch in batches for start in range(0, len(batch), BATCH_ROWS))
    if column is None:
        yield from record_blocks(map(_records, parts), settings)
        return
    line = 1
    for part in parts:
        table = _flat(pa.table(part))
        rows = python_rows(part) if line == 1 else []
        unread = frozenset(chain.from_iterable(unread_texts(row, [column], "") for row in rows))
        others = table.select([name for name in dict.fromkeys(kept_columns(settings)) if name in table.column_names])
        yield _block(table[column].combine_chunks(), others, line, column, unread)
        line += len(part)


def without_rows(batches: Iterable[pa.RecordBatch], lines: Iterable[int]) -> Iterator[pa.RecordBatch]:
    dropped, line = np.fromiter(lines, np.int64), 1
    for batch in batches:
        yield batch.filter(np.isin(np.arange(line, line + len(batch)), dropped, invert=True))
        line += len(batch)


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(column.type) for column in table.schema):
        table = table.flatten()
    return table


def _records(batch: pa.RecordBatch) -> list[Record]:
    size = batch.nbytes // len(batch)
    return [(row if size <= blocks.MAX_RECORD_BYTES else TOO_LARGE, size) for row in python_rows(batch)]


def _block(column: pa.Array, others: pa.Table, first_line: int, field: str, unread: frozenset[str]) -> Block:
    texts = column.cast(pa.large_binary())
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]
    sizes = np.diff(offsets)
    faults = dict.fromkeys(np.flatnonzero(sizes > blocks.MAX_RECORD_BYTES).tolist(), TOO_LARGE)
    if texts.null_count:
        faults |= dict.fromkeys(np.flatnonzero(texts.is_null()).tolist(), NO_TEXT)
    if faults:
        text, offsets = packed([b"" if index in faults else texts[index].as_py() for index in range(len(texts))])
    else:
        text, offsets = (
            np.frombuffer(texts.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]].copy(),
            offsets - offsets[0],
        )
    not_documents = {first_line + index: fault for index, fault in sorted(faults.items())}
    record = partial(_record, others, first_line)
    return Block(first_line, text, offsets, sizes, not_documents, record, frozenset([field]), unread)


def _record(others: pa.Table, first_line: int, line: int) -> Mapping[str, Any]:
    return {name: python_value(others[name][line - first_line]) for name in others.column_names}
