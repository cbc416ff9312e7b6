"""One compiled pass over JSON lines that checks every record and decodes its text field.

It accepts only plain, valid records. Whatever it is unsure of, it leaves to the general reader.
"""

from typing import Any

import numpy as np

from ...matching.kernels.compiling import inlined, kernel
from ...matching.kernels.scalars import byte_at, hex4_at, put_byte
from ...matching.kernels.vectors import WIDTH, bytes_at, first_bit, store

PADDING = 2 * WIDTH  # bytes that both buffers need beyond their content

_ESCAPED = np.zeros(256, np.uint8)
_ESCAPED[list(b'"\\/bfnrt')] = list(b'"\\/\b\f\n\r\t')
_TRUE, _FALSE, _NULL = (np.frombuffer(word, np.uint8) for word in (b"true", b"false", b"null"))
_QUOTE, _BACKSLASH, _LINE_FEED, _COMMA, _COLON, _OBJECT, _LIST = b'"\\\n,:{['
_MINUS, _PLUS, _POINT, _ZERO, _E, _U = b"-+.0eu"
_CLOSER = 2  # } is two after {, and ] is two after [


@inlined
def _put_character(out: Any, size: int, code: int) -> int:
    if code < 0x80:
        put_byte(out, size, code)
        return size + 1
    more = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    put_byte(out, size, (0xFF80 >> more) & 0xFF | code >> 6 * more)
    for index in range(1, more + 1):
        put_byte(out, size + index, 0x80 | (code >> 6 * (more - index)) & 0x3F)
    return size + more + 1


@kernel
def _string(raw: Any, at: int, out: Any, size: int) -> tuple[int, int]:
    """Decode the string whose content starts at an offset. Gives the offset after it (or -1), and the new size."""
    while True:
        some = bytes_at(raw, at)
        store(out, size, some)
        plain = first_bit((some == _QUOTE) | (some == _BACKSLASH) | (some < 0x20))
        at, size, is_cut = at + plain, size + plain, plain < WIDTH
        simple = byte_at(_ESCAPED, byte_at(raw, at + 1)) * (byte_at(raw, at) == _BACKSLASH)
        if simple >= is_cut:  # one branch for plain bytes and a simple escape, since their order cannot be guessed
            put_byte(out, size, simple)
            at, size = at + 2 * is_cut, size + is_cut
            continue
        if byte_at(raw, at) != _BACKSLASH:
            return (at + 1 if byte_at(raw, at) == _QUOTE else -1), size
        code = hex4_at(raw, at + 2)
        if byte_at(raw, at + 1) != _U or code < 0:
            return -1, size
        at += 6
        if 0xD800 <= code < 0xE000:
            low = hex4_at(raw, at + 2) if byte_at(raw, at) == _BACKSLASH and byte_at(raw, at + 1) == _U else 0
            is_pair = code < 0xDC00 and 0xDC00 <= low < 0xE000
            code = 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00 if is_pair else 0xFFFD
            at += 6 * is_pair
        size = _put_character(out, size, code)


@inlined
def _skip_spaces(raw: Any, at: int) -> int:
    while byte_at(raw, at) == 32 or byte_at(raw, at) == 9 or byte_at(raw, at) == 13:
        at += 1
    return at


@inlined
def _skip_digits(raw: Any, at: int) -> int:
    while 48 <= byte_at(raw, at) <= 57:
        at += 1
    return at


@inlined
def _starts_with(data: Any, at: int, word: Any) -> bool:
    same = 0
    while same < len(word) and byte_at(data, at + same) == byte_at(word, same):
        same += 1
    return same == len(word)


@kernel
def _scalar(raw: Any, start: int) -> int:
    """The offset after a number, `true`, `false` or `null`, or -1."""
    if _starts_with(raw, start, _TRUE) or _starts_with(raw, start, _NULL):
        return start + 4
    if _starts_with(raw, start, _FALSE):
        return start + 5
    first = start + (byte_at(raw, start) == _MINUS)
    at = first + 1 if byte_at(raw, first) == _ZERO else _skip_digits(raw, first)
    if at > first and byte_at(raw, at) == _POINT:
        first = at + 1
        at = _skip_digits(raw, first)
    if at > first and byte_at(raw, at) | 32 == _E:
        first = at + 1 + (byte_at(raw, at + 1) == _PLUS or byte_at(raw, at + 1) == _MINUS)
        at = _skip_digits(raw, first)
    return at if at > first and at - start < 100 else -1


@inlined
def _overwrite(raw: Any, start: int, stop: int, keys: Any, size: int) -> int:
    """Copy some bytes over others. Gives 0 if they were the same."""
    differs = 0
    for index in range(stop - start):
        differs |= byte_at(keys, size + index) ^ byte_at(raw, start + index)
        put_byte(keys, size + index, byte_at(raw, start + index))
    return differs


@kernel
def _record(raw: Any, at: int, field: Any, out: Any, size: int, keys: Any) -> tuple[int, int, int, int, int]:
    """Read one line. Gives the offset of its line feed (or -1), and the rest of its row in `decode_lines`."""
    failed = (-1, size, -1, -1, 0)
    key_bytes = differs = 0
    text_start = text_end = -1
    depth = objects = 0  # a bit for each open bracket, set for an object
    at = _skip_spaces(raw, at)
    if byte_at(raw, at) != _OBJECT:
        return failed
    while True:  # `at` is before a member or an item
        is_text = False
        if objects & 1:
            if byte_at(raw, at) != _QUOTE:
                return failed
            key = at
            at, end = _string(raw, at + 1, out, size)  # strings other than the text are decoded into spare room
            is_text = depth == 1 and end - size == len(field) and _starts_with(out, size, field)
            if at < 0 or byte_at(raw, _skip_spaces(raw, at)) != _COLON or key_bytes + at - key >= len(keys):
                return failed
            if depth == 1:
                differs |= _overwrite(raw, key, at, keys, key_bytes)
                key_bytes += at - key
            at = _skip_spaces(raw, _skip_spaces(raw, at) + 1)
        byte = byte_at(raw, at)
        if is_text and (byte != _QUOTE or text_start >= 0):
            return failed
        if byte == _QUOTE:
            after, end = _string(raw, at + 1, out, size)
            if is_text:
                text_start, text_end, size = at, after, end
            at = after
        elif byte | 32 == _OBJECT:
            at = _skip_spaces(raw, at + 1)
            if byte_at(raw, at) != byte + _CLOSER:
                if depth == 60:
                    return failed
                depth, objects = depth + 1, objects << 1 | (byte == _OBJECT)
                continue
            at += 1
        else:
            at = _scalar(raw, at)
        if at < 0:
            return failed
        at = _skip_spaces(raw, at)
        while depth and byte_at(raw, at) == (_OBJECT if objects & 1 else _LIST) + _CLOSER:
            depth, objects, at = depth - 1, objects >> 1, _skip_spaces(raw, at + 1)
        if depth == 0:
            differs |= _overwrite(raw, at, at + 1, keys, key_bytes)  # the line feed marks the end of the keys
            is_whole = byte_at(raw, at) == _LINE_FEED and text_start >= 0
            return (at, size, text_start, text_end, differs) if is_whole else failed
        if byte_at(raw, at) != _COMMA:
            return failed
        at = _skip_spaces(raw, at + 1)


@kernel
def decode_lines(raw: Any, length: int, field: Any, out: Any, table: Any, keys: Any) -> int:
    """Decode lines that each end in a line feed, with their texts end to end in `out`. Gives their number, or 0.

    Each row of `table` gets the line's end, its text's end in `out`, the start and end of the text's literal, and
    whether its keys differ from those of the line before. `keys` is room for one line's keys.
    """
    at = size = lines = 0
    while at < length:
        end, size, text_start, text_end, differs = _record(raw, at, field, out, size, keys)
        if end < 0 or lines == len(table):
            return 0
        at = end + 1
        table[lines, 0], table[lines, 1], table[lines, 2], table[lines, 3] = at, size, text_start, text_end
        table[lines, 4] = differs != 0
        lines += 1
    return lines
