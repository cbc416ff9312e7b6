"""One JSON array of records, of any size. An item is a line."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any

from ....core.records.values import all_members
from .. import blocks
from ..blocks import TOO_LARGE, Block, ShardError
from ..edits import Edits, shortened_json
from ..json_lines import INVALID
from ..records import Record, Unparsed, are_documents, batched, record_blocks, understood
from ..source import HEAD_BYTES, Source, Tail, raw_bytes

_OPENING = re.compile(r"\ufeff?\s*\[\s*")
_AFTER_ITEM = re.compile(r"\s*(?:,\s*(?=[^\s\]])|(?:,\s*)?(\]))")
_FIRST_KEY = re.compile(r'\{\s*("\w+")')
_GOES_ON = "it goes on after the end of its array. Give each array a file of its own, or give --layout files."
_decode = json.JSONDecoder(strict=False, object_pairs_hook=all_members).raw_decode


def recognises(source: Source) -> bool:
    head = source.text_head
    if not (source.may_hold_records and re.match(rb'\s*\[\s*[{"\[\]]', head)):
        return False
    if source.name.endswith((".jsonl", ".ndjson")) and len(head) > HEAD_BYTES // 2 and b"\n" not in head:
        return False  # the next line may be another list
    records = []
    try:
        for item, _ in _items(io.BytesIO(head)):
            records.append(item)
    except ShardError as error:  # mostly because the head ends inside an item
        if str(error) == _GOES_ON:
            return False
    if not (sound := [record for record in records[:100] if not isinstance(record, Unparsed)]):
        return source.name.endswith(".json") and (not source.is_loose or len(head) > HEAD_BYTES // 2)
    return are_documents(sound, source)


def read(source: Source) -> Iterator[Block]:
    return understood(record_blocks(batched(_records(source)), source), source)


def write(source: Source, edits: Edits, output: BufferedIOBase) -> None:
    with source.writing_text(output) as write_text:
        write_text(b"[")
        rests = (edits.rest(line, text, shortened_json) for line, (_, text) in enumerate(_items(source.text()), 1))
        for number, text in enumerate(filter(None, rests)):
            write_text((b",\n" if number else b"\n") + raw_bytes(text))
        write_text(b"\n]\n")


def _records(source: Source) -> Iterator[Record]:
    for item, text in _items(source.text()):
        source.soundness.note(data := raw_bytes(text))
        yield {"text": item} if isinstance(item, str) else item, len(data)


def _items(stream: BufferedIOBase) -> Iterator[tuple[Any, str]]:
    """Each item with its text in the file. Only a block's worth of the file is held, or one larger item."""
    decoder, read = codecs.getincrementaldecoder("utf-8")("surrogateescape"), Tail(stream).read
    text = decoder.decode(read(HEAD_BYTES))
    if not (opening := _OPENING.match(text)):
        raise ShardError("it is no JSON array.")
    at, line, before = opening.end(), 1, ""
    is_closed = text.startswith("]", at)
    at += is_closed
    while not is_closed:
        item, end = _item(text, at, before)
        if end and (after := _AFTER_ITEM.match(text, end)):
            yield item, text[at:end]
            at, line, is_closed, before = after.end(), line + 1, bool(after[1]), text[at : at + 100]
            continue
        if (held := len(text) - at) > blocks.MAX_RECORD_BYTES:
            raise ShardError(f"item {line:,} is {TOO_LARGE}.")
        if not (more := read(min(max(held, blocks.BLOCK_BYTES // 4), blocks.MAX_RECORD_BYTES + 1 - held))):
            yield from _last_item(text[at:].rstrip(), line)
            return
        text, at = text[at:] + decoder.decode(more), 0
    if text[at:].strip() or any(part.strip() for part in iter(lambda: read(HEAD_BYTES), b"")):
        raise ShardError(_GOES_ON)


def _item(text: str, at: int, before: str) -> tuple[Any, int | None]:
    """The item that starts at a place, and its end if the text shows it.

    A broken one ends where the next starts as it does, or as the item `before` it did.
    """
    try:
        item, end = _decode(text, at)
        if _AFTER_ITEM.match(text, end) or not text[end : end + HEAD_BYTES].strip(", \t\r\n"):
            return item, end
    except json.JSONDecodeError as error:
        if len(text) - error.pos <= 20 or error.msg.startswith("Unterminated"):
            return None, None
    except (ValueError, RecursionError):  # a number of thousands of digits, or as many brackets
        pass
    like = "|".join(map(_opening, filter(None, (text[at : at + 100], before))))
    if last := re.compile(rf'[}}\]"](?=\s*,\s*(?:{like}))').search(text, at + 1):
        return Unparsed(text[at : last.end()], INVALID), last.end()
    return None, None


def _opening(item: str) -> str:
    key = _FIRST_KEY.match(item)
    return rf"\{{\s*{key[1]}" if key else re.escape(item[:1])


def _last_item(text: str, line: int) -> Iterator[tuple[Any, str]]:
    """What is left at the end of the file: a broken item before the array's end, or the start of one that is cut."""
    if item := text.removesuffix("]").rstrip():
        yield Unparsed(item, INVALID), item
    try:
        sound_until = _decode(text)[1]
    except json.JSONDecodeError as error:
        sound_until = len(text) if error.msg.startswith("Unterminated") else error.pos
    except (ValueError, RecursionError):
        sound_until = len(text)
    if item == text or sound_until >= len(item):
        raise ShardError(f"it ends inside item {line:,}, so it is cut short, or its end is not valid JSON.")
