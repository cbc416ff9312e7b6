"""JSON lines."""

from collections.abc import Collection, Iterator
from io import BufferedIOBase

from ....core.records.fields import TEXT_FIELDS, holds_text
from ..blocks import TOO_LARGE, Block, ShardError
from ..json_lines import INVALID, is_large, parse, plain_block
from ..lines import Chunk, chunks
from ..records import Record, block_of, understood
from ..source import Source


def recognises(source: Source) -> bool:
    if not source.is_loose and source.name.endswith((".jsonl", ".ndjson")):
        return True
    lines = [line for line in source.head.split(b"\n", 20)[:20] if line.strip()]
    records = [record for line in lines if line.startswith(b"{") and isinstance(record := parse(line), dict)]
    starts_record = bool(lines) and lines[0].startswith(b'{"') and (len(lines) == 1 or bool(records))
    if source.is_loose:
        has_text = all(any(isinstance(record.get(field), str) for field in TEXT_FIELDS) for record in records)
        is_bare = not any(isinstance(value, list) for record in records for value in record.values())
        is_known = source.may_hold_records and all(any(map(holds_text, record)) for record in records)
        return starts_record and bool(records) and ((has_text and is_bare) or is_known)
    return starts_record or (source.name.endswith(".json") and (not lines or 2 * len(records) > len(lines)))


def read(source: Source) -> Iterator[Block]:
    return understood(_blocks(source), source.settings)


def write(source: Source, lines: Collection[int], output: BufferedIOBase) -> None:
    line, last, stream = 1, max(lines), source.stream()
    with source.compressing(output) as copy:
        while part := stream.read(1 << 20):
            if line > last:
                copy.write(part)
                continue
            *whole, rest = part.split(b"\n")
            kept = [text + b"\n" for number, text in enumerate(whole, line) if number not in lines]
            line += len(whole)
            copy.write(b"".join(kept) + (b"" if line in lines else rest))


def _blocks(source: Source) -> Iterator[Block]:
    line, given = 1, source.settings.text_fields
    fields: list[str] = []  # of the block before
    for chunk in chunks(source.stream()):
        block = plain_block(chunk, line, fields[0], given) if len(fields) == 1 and is_large(source.shard) else None
        yield (block := block or block_of(_batch(chunk, line), line, given))
        line, fields = block.last_line + 1, list(block.fields)
    if line == 1:
        raise ShardError("it is empty.")


def _batch(chunk: Chunk, first_line: int) -> list[Record]:
    batch: list[Record]
    batch = [(TOO_LARGE, chunk.length)] if chunk.data is None else list(_records(chunk.data, chunk.length))
    if chunk.unterminated:
        if batch[-1][0] == INVALID:
            raise ShardError(f"it ends inside the record on line {first_line + len(batch) - 1:,}, so it is cut short.")
        batch[-1] = batch[-1][0], batch[-1][1] - 1
    return batch


def _records(data: bytearray, length: int) -> Iterator[Record]:
    start, view = 0, memoryview(data)
    while start < length:
        end = data.index(b"\n", start) + 1
        if (record := parse(view[start:end])) == INVALID and data.find(b"}\r{", start, end) >= 0:
            raise ShardError("some of its lines end in a bare carriage return. Convert its line ends to line feeds.")
        yield record, end - start
        start = end
