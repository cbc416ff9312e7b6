"""Parsing JSON lines: any line by orjson, and a whole chunk of ordinary ones by a kernel."""

import codecs
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import orjson
import pyarrow as pa

from .blocks import Block
from .lines import Chunk
from .records import LOOKED_AT, TOO_DEEP, block_of
from .shards import Shard
from .texts import is_only_text, unread_texts

INVALID = "not valid JSON"
LARGE_BYTES = 8 << 20  # as stored
_MOST_LINES, _MOST_KEY_BYTES = 1 << 16, 1 << 14  # of a chunk and of a line, for the kernel


def parse(line: bytes | memoryview) -> dict[str, Any] | str | None:
    """A line's record, or what is wrong with it, or None if it is blank."""
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:  # it also refuses what corpora do hold: NaN, half surrogate pairs, and stray bytes
        if not (text := bytes(line).removeprefix(codecs.BOM_UTF8).strip()):
            return None
        try:
            record = json.loads(text.decode("utf-8", "replace"))
        except ValueError:
            return INVALID
        except RecursionError:
            return TOO_DEEP
    return record if isinstance(record, dict) else "not a JSON object"


def is_large(shard: Shard) -> bool:
    """Whether a shard is worth the kernel, which loads numba."""
    return (shard.size or 0) >= LARGE_BYTES


def plain_block(chunk: Chunk, first_line: int, field: str, given: Sequence[str]) -> Block | None:
    """The block that `parse` and `block_of` would give, if every line is a valid record whose one text is in a field.

    The kernel spares making a Python string of each text and encoding it again.
    """
    data = chunk.data
    if (
        data is None
        or chunk.unterminated
        or not (is_only_text({field: ""}, field, given) and _is_utf8(data, chunk.length))
    ):
        return None
    from ..kernels.json_kernel import PADDING, decode_lines

    raw = np.frombuffer(data if len(data) >= chunk.length + PADDING else data + bytes(PADDING), np.uint8)
    name = np.frombuffer(bytearray(field, "utf-8", "surrogatepass"), np.uint8)
    text, table = np.empty(chunk.length + PADDING, np.uint8), np.empty((_MOST_LINES + 1, 5), np.int64)
    table[0] = 0
    if not (count := decode_lines(raw, chunk.length, name, text, table[1:], np.zeros(_MOST_KEY_BYTES, np.uint8))):
        return None
    table = table[: count + 1].copy()
    starts, offsets, has_new_keys = table[:, 0], table[:, 1].copy(), table[1:, 4]

    def without_text(index: int) -> bytes:
        end, _, text_start, text_end, _ = table[index + 1].tolist()
        return b'""'.join((data[starts[index] : text_start], data[text_end:end]))

    def record(line: int) -> dict[str, Any]:
        index = line - first_line
        return _valid(without_text(index)) | {field: str(text[offsets[index] : offsets[index + 1]].data, "utf-8")}

    # These are the lines in which `block_of` looks for unread texts. Each of the others has the keys of one of them.
    has_new_keys[:LOOKED_AT] = 1
    sample = np.flatnonzero(has_new_keys).tolist()
    others = list(map(_valid, set(map(without_text, sample))))
    if not all(is_only_text(one, field, given) for one in others):
        return None
    block = Block(first_line, text[: offsets[-1]], offsets, np.diff(starts), {}, record, frozenset([field]))
    if any(list(unread_texts(one, [field], "")) for one in others):  # the documents may repeat them
        return replace(block, unread=block_of([(record(first_line + n), 0) for n in sample], 1, given).unread)
    return block


def load_kernel() -> None:
    plain_block(Chunk(bytearray(b'{"text":""}\n'), 12), 1, "text", ())


def _valid(line: bytes) -> dict[str, Any]:
    return cast(dict[str, Any], parse(line))


def _is_utf8(data: bytearray, length: int) -> bool:
    if np.frombuffer(data, np.uint8, length).max() < 0x80:  # ASCII is quicker to check
        return True
    buffers = [None, pa.py_buffer(np.array([0, length], np.int64)), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
