"""One JSON array of records, of any size. An item is a line."""

import codecs
import io
import json
import re
from collections.abc import Collection, Iterator
from io import BufferedIOBase
from typing import Any

from .. import blocks
from ..blocks import TOO_LARGE, Block, ShardError
from ..records import TOO_DEEP, are_documents, batched, record_blocks
from ..source import HEAD_BYTES, Source, Tail, raw_bytes

_OPENING = re.compile(r"\ufeff?\s*\[\s*")
_AFTER_ITEM = re.compile(r"\s*(?:,\s*(?=\S)|(\]))")
_GOES_ON = "it goes on after the end of its array. Give each array a file of its own, or give --layout files."
_decode = json.JSONDecoder(strict=False).raw_decode


def recognises(source: Source) -> bool:
    if not (source.may_hold_records and re.match(rb'\s*\[\s*[{"\]]', source.head)):
        return False
    records = []
    try:
        for item, _ in _items(io.BytesIO(source.head)):
            records.append(_record(item))
    except ShardError as error:  # mostly because the head ends inside an item
        if str(error) == _GOES_ON:
            return False
    if not records:
        return source.name.endswith(".json") and (not source.is_loose or len(source.head) > HEAD_BYTES // 2)
    objects = [record for record in records[:100] if isinstance(record, dict)]
    return bool(objects) and are_documents(objects, source.settings)


def read(source: Source) -> Iterator[Block]:
    records = ((_record(item), len(raw_bytes(text))) for item, text in _items(source.stream()))
    return record_blocks(batched(records), source.settings)


def write(source: Source, lines: Collection[int], output: BufferedIOBase) -> None:
    with source.compressing(output) as copy:
        copy.write(b"[")
        kept = (text for line, (_, text) in enumerate(_items(source.stream()), 1) if line not in lines)
        for number, text in enumerate(kept):
            copy.write((b",\n" if number else b"\n") + raw_bytes(text))
        copy.write(b"\n]\n")


def _record(item: Any) -> dict[str, Any] | str:
    return item if isinstance(item, dict) else {"text": item} if isinstance(item, str) else "not a JSON object"


def _items(stream: BufferedIOBase) -> Iterator[tuple[Any, str]]:
    """Each item with its text in the file. Only a block's worth of the file is held, or one larger item."""
    decoder, read = codecs.getincrementaldecoder("utf-8")("surrogateescape"), Tail(stream).read
    text = decoder.decode(read(HEAD_BYTES))
    if not (opening := _OPENING.match(text)):
        raise ShardError("it is no JSON array." if text else "it is empty.")
    at, line = opening.end(), 1
    is_closed = text.startswith("]", at)
    at += is_closed
    while not is_closed:
        try:
            item, end = _decode(text, at)
        except json.JSONDecodeError as error:
            is_damaged = len(text) - error.pos > 20 and not error.msg.startswith("Unterminated")
        except RecursionError:
            raise ShardError(f"item {line:,} is {TOO_DEEP}.") from None
        except ValueError:  # a number of thousands of digits
            is_damaged = True
        else:
            if after := _AFTER_ITEM.match(text, end):
                yield item, text[at:end]
                at, line, is_closed = after.end(), line + 1, bool(after[1])
                continue
            is_damaged = len(text[end : end + HEAD_BYTES].strip()) > 20
        if is_damaged:
            raise ShardError(f"item {line:,} is not valid JSON, so it is damaged. Fetch the file again.")
        if (held := len(text) - at) > blocks.MAX_RECORD_BYTES:
            raise ShardError(f"item {line:,} is {TOO_LARGE}.")
        if not (more := read(min(max(held, blocks.BLOCK_BYTES // 4), blocks.MAX_RECORD_BYTES + 1 - held))):
            raise ShardError(f"it ends inside item {line:,}, so it is cut short, or its end is not valid JSON.")
        text, at = text[at:] + decoder.decode(more), 0
    if text[at:].strip() or any(part.strip() for part in iter(lambda: read(HEAD_BYTES), b"")):
        raise ShardError(_GOES_ON)
