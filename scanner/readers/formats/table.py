"""CSV and TSV with a header. A row is a line, and the header is not counted."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from itertools import islice, tee

from ....core.records.fields import TEXT_FIELDS, holds_text
from .. import blocks
from ..blocks import TOO_LARGE, Block, ShardError
from ..records import Record, are_documents, batched, missing_field, record_blocks
from ..source import Source, raw_bytes

Row = tuple[list[str], str]  # the cells, and their text in the file


@dataclass(frozen=True)
class _Header:
    delimiter: str
    names: list[str]
    rows: int  # with the title and the empty rows above it


def recognises(source: Source) -> bool:
    if not (source.name.endswith((".csv", ".tsv")) and source.may_hold_records):
        return False
    if not (header := _header(source)):
        return bool(source.settings.text_field)
    rows = _first_rows(source, header.delimiter)[header.rows :]
    return are_documents([dict(zip(header.names, row, strict=False)) for row in rows if any(row)], source.settings)


def read(source: Source) -> Iterator[Block]:
    if not (header := _header(source)):
        names = next(iter(_first_rows(source, "\t" if source.name.endswith(".tsv") else ",")), [])
        raise missing_field("--text-field", source.settings.text_fields or TEXT_FIELDS, [name[:50] for name in names])
    return record_blocks(batched(_records(source, header)), source.settings)


def write(source: Source, lines: Collection[int], output: BufferedIOBase) -> None:
    header = _header(source)
    assert header, "it was read"
    with source.compressing(output) as copy:
        copy.write(codecs.BOM_UTF8 if source.stream().read(3) == codecs.BOM_UTF8 else b"")
        for line, (_, text) in enumerate(_rows(source.stream(), header.delimiter), 1 - header.rows):
            if line not in lines:
                copy.write(raw_bytes(text))


def _header(source: Source) -> _Header | None:
    """The first row of several cells, or the only column's, with the delimiter that gives it a field of text."""
    given, headers = source.settings.text_fields, []
    for delimiter in "\t,;|" if source.name.endswith(".tsv") else ",\t;|":
        for count, row in enumerate(_first_rows(source, delimiter)[:10], 1):
            names = [cell.strip() for cell in row]
            if any(name in given if given else holds_text(name) for name in names):
                # Columns that share a name, or have none, must not hide each other.
                names = [name if name and name not in names[:n] else f"{name}_{n + 1}" for n, name in enumerate(names)]
                headers.append(_Header(delimiter, names, count))
                break
            if sum(map(bool, names)) > 1:
                break
    return min(headers, key=lambda header: (header.rows, -len(header.names)), default=None)


def _first_rows(source: Source, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(ShardError):  # the head ends inside a row
        for cells, _ in islice(_rows(io.BytesIO(source.head), delimiter), 100):
            rows.append(cells)
    return rows


def _records(source: Source, header: _Header) -> Iterator[Record]:
    """A row of another width has lost or gained cells. It is searched all the same, and the shard is not complete."""
    width, odd, is_ended = len(header.names), None, True
    endings: set[str] = set()  # some of the last column's values
    for line, (cells, text) in enumerate(islice(_rows(source.stream(), header.delimiter), header.rows, None), 1):
        size = len(raw_bytes(text))
        is_ended = text.endswith(("\n", "\r")) or _is_whole(cells[-1], text, endings)
        if line <= 1000 and cells and 0 < len(cells[-1]) < 100:
            endings.add(cells[-1])
        if not any(map(str.strip, cells)):
            yield None, size
        elif len(cells) == width or (len(cells) > width and not any(cells[width:])):
            yield dict(zip(header.names, cells, strict=False)), size
        elif width == 1:  # one column needs no quotes
            yield {header.names[0]: text.rstrip("\r\n")}, size
        else:
            odd = odd or f"row {line:,} has {len(cells)} cells and the header {width}"
            yield dict.fromkeys(source.settings.text_fields[:1] or ["text"], text), size
    if odd:
        raise ShardError(f"{odd}, so it is cut short or damaged. Mend it, or give --layout files.")
    if not (is_ended or source.codec or source.depth):  # compression and archives show a cut themselves
        raise ShardError("its last row has no line end, so it may be cut short. If it is whole, add one.")


def _is_whole(last_cell: str, row: str, endings: Collection[str]) -> bool:
    """Whether a row with no line end has all of its last cell: a value that stood there before, or one in quotes.

    A cut between the two halves of a doubled quote leaves a quotation open, or ends where one would start.
    """
    is_closed = row.endswith('"') and last_cell.count('"') % 2 == 0 and re.search(r'[\w.!?")]', last_cell[-1:])
    return bool(is_closed) or last_cell in endings


def _rows(stream: BufferedIOBase, delimiter: str) -> Iterator[Row]:
    """Most TSV files quote nothing, so a quote that cannot be one of CSV's is a part of the text there."""
    csv.field_size_limit(blocks.MAX_RECORD_BYTES)
    file = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")  # type: ignore[type-var]
    lines: Iterator[str] = iter(partial(file.readline, blocks.MAX_RECORD_BYTES + 1), "")
    count = 0
    try:
        while True:
            ahead, lines = tee(lines)
            reader = csv.reader(ahead, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
            before = count
            try:
                for cells in reader:
                    text = "".join(islice(lines, before + reader.line_num - count))
                    if len(text) > blocks.MAX_RECORD_BYTES:
                        raise csv.Error("limit")
                    yield cells, text
                    count = before + reader.line_num
                return
            except csv.Error as error:
                if "limit" in str(error):
                    raise ShardError(f"the row on line {count + 1:,} is {TOO_LARGE}.") from None
                if delimiter != "\t" or "end of data" in str(error):
                    raise ShardError(
                        f"a quote on line {count + 1:,} is not closed as in CSV, so it is cut short or damaged. "
                        "Mend it, or give --layout files."
                    ) from None
            text, count = next(lines), count + 1
            yield text.rstrip("\r\n").split(delimiter), text
    finally:
        if not stream.closed:
            file.detach()  # or it would close the shard
