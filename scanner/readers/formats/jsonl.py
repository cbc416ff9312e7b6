"""JSON lines. A broken record may run over several lines, as one does whose line feeds were not escaped."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any

from ....core.records.fields import TEXT_FIELDS, holds_text
from .. import blocks
from ..blocks import TOO_LARGE, Block, ShardError
from ..edits import Edits, Shorter, shortened_json
from ..encoding import is_utf8
from ..json_lines import INVALID, Structures, is_worth_kernel, parse, parsed_lines, plain_block
from ..lines import Chunk, chunks
from ..records import BLANK, OVERSIZED, Record, Unparsed, block_of, understood
from ..source import Source, raw_bytes

_OPENS_RECORD = re.compile(rb"""\[?\{ *["']""")
_CLOSES_RECORD = re.compile(rb'[^\\]"\}\s*$')


def recognises(source: Source) -> bool:
    if not source.is_loose and source.name.endswith((".jsonl", ".ndjson")):
        return True
    lines = [line for line in source.text_head.split(b"\n", 20)[:20] if line.strip()]
    records = [record for line in lines if line.startswith(b"{") and isinstance(record := parse(line), dict)]
    starts_record = bool(lines) and lines[0].startswith(b'{"') and (len(lines) == 1 or bool(records))
    if source.is_loose:
        has_text = all(any(isinstance(record.get(field), str) for field in TEXT_FIELDS) for record in records)
        is_bare = not any(isinstance(value, list) for record in records for value in record.values())
        is_known = source.may_hold_records and all(any(map(holds_text, record)) for record in records)
        return starts_record and bool(records) and ((has_text and is_bare) or is_known)
    return starts_record or (source.name.endswith(".json") and (not lines or 2 * len(records) > len(lines)))


def read(source: Source) -> Iterator[Block]:
    return understood(_blocks(source), source)


def write(source: Source, edits: Edits, output: BufferedIOBase) -> None:
    line, broken = 0, list[bytes]()  # the lines so far of a broken record that is dropped
    with source.writing_text(output) as write_text:
        for chunk in chunks(source.text()):
            assert chunk.data is not None, "the shard was read whole"
            kept = []
            for text in bytes(chunk.data[: chunk.length - 1]).split(b"\n"):
                line += 1
                if broken and _goes_on(broken, text):
                    broken.append(text)
                elif (rest := edits.rest(line, text, _shortened)) is None:
                    broken = [text] if _is_invalid(parse(text)) else []
                else:
                    broken = []
                    kept.append(rest if chunk.unterminated else rest + b"\n")
            write_text(b"".join(kept))


def _shortened(line: bytes, shorter: Shorter) -> bytes | None:
    rest = shortened_json(line.decode("utf-8", "surrogateescape"), shorter)
    return None if rest is None else raw_bytes(rest)


def _blocks(source: Source) -> Iterator[Block]:
    line, given, records = 1, source.settings.text_fields, _Records(source)
    field, known = _kernel_field(source), Structures()
    try:
        for chunk in chunks(source.text()):
            block = plain_block(chunk, line, field, source, known) if field and not records.broken else None
            if not block and (batch := records.of(chunk)):
                block = block_of(batch, line, given, source.decode)
            if block:
                yield block
                line = block.last_line + 1
    except Exception:
        if batch := records.finish():
            yield block_of(batch, line, given, source.decode)
        raise
    if batch := records.finish():
        yield block_of(batch, line, given, source.decode)
    if records.fault:
        raise ShardError(records.fault)


def _kernel_field(source: Source) -> str | None:
    """The field that the shard's start shows to have the main text, if the kernel is worth trying."""
    given, line = source.settings.text_fields, source.text_head.partition(b"\n")[0]
    if len(given) > 1 or not is_worth_kernel(source.shard):
        return None
    return next((name for name in given or TEXT_FIELDS if f'"{name}":'.encode() in line), None)


class _Records:
    """The records of a shard's chunks. A broken one is held back until a line shows that it has ended."""

    def __init__(self, source: Source) -> None:
        self._source, self._size = source, 0
        self.broken: list[bytes] = []
        self.fault: str | None = None

    def of(self, chunk: Chunk) -> list[Record]:
        if chunk.data is None:
            return [*self.finish(), (OVERSIZED, chunk.length)]
        if not is_utf8(chunk.data, chunk.length) or chunk.data.find(b"\0", 0, chunk.length) >= 0:
            self._source.soundness.note(chunk.data[: chunk.length])
        batch: list[Record] = []
        for record, line in parsed_lines(chunk.data, chunk.length):
            if self.broken and not _goes_on(self.broken, bytes(line)):
                batch += self.finish()
            if self.broken or _is_invalid(record):
                self._hold(bytes(line[: len(line) - chunk.unterminated]))
            else:
                batch.append((record, len(line) - chunk.unterminated))
        return batch

    def _hold(self, line: bytes) -> None:
        self.broken.append(line)
        self._size += len(line)
        if self._size > blocks.MAX_RECORD_BYTES:
            raise ShardError(f"it has lines that are not valid JSON, and together {TOO_LARGE}. Mend the file.")

    def finish(self) -> list[Record]:
        """The broken record's first line has all its text, and the others are blank."""
        lines, self.broken, self._size = self.broken, [], 0
        if not lines:
            return []
        data = b"".join(lines)
        if b"}\r{" in data:
            self.fault = "some of its lines end in a bare carriage return. Convert its line ends to line feeds."
        elif not data.endswith(b"\n") and not _CLOSES_RECORD.search(data[-100:]):
            self.fault = "it ends inside its last record, so it is cut short. Fetch the file again."
        record = Unparsed(data.decode("utf-8-sig", "replace").strip(), INVALID)
        return [(record, len(data)), *[(BLANK, 0)] * (len(lines) - 1)]


def _is_invalid(record: Any) -> bool:
    return isinstance(record, Unparsed) and record.fault == INVALID


def _goes_on(broken: list[bytes], line: bytes) -> bool:
    """Whether a line is more of a broken record, and neither opens an object nor follows its closing bracket."""
    brackets = broken[0][:1] + broken[-1].rstrip()[-1:]
    return not (_OPENS_RECORD.match(line) or (line[:1] == brackets[:1] and brackets in (b"{}", b"[]", b'""')))
