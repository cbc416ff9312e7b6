"""Whether the bytes of a shard are UTF-8 text, and reading those of another encoding as UTF-8."""

import io
from io import BufferedIOBase
from typing import Any

import numpy as np
import pyarrow as pa

from .blocks import ShardError

ADVICE = "Scan it by itself with --encoding, such as cp1252, gbk or utf-16."
_ZEROS = bytes(8)  # what a crash, a bad disk or an unfinished download leaves in the place of text
_FEW_STRAYS = 2


class Soundness:
    """What the bytes of a text format have shown. A few stray bytes are usual, and cost one character each."""

    def __init__(self) -> None:
        self._strays = self._characters = 0  # bytes that are no UTF-8, and the characters beyond ASCII that are
        self._has_zeros = False

    def note(self, data: bytes | bytearray) -> None:
        """Take in some whole lines or records."""
        self._has_zeros = self._has_zeros or (b"\0" in data and _ZEROS in data)
        if not data.isascii():
            text = data.decode("utf-8", "ignore")
            self._strays += len(data) - len(text.encode())
            self._characters += len(text) - len(text.encode("ascii", "ignore"))

    def require(self) -> None:
        if self._has_zeros:
            raise ShardError("it has a run of zero bytes, so a part of its text is lost. Fetch the file again.")
        if self._strays > max(self._characters, _FEW_STRAYS):
            raise ShardError(f"it is not UTF-8. {ADVICE}")


def is_utf8(data: bytes | bytearray, length: int) -> bool:
    if np.frombuffer(data, np.uint8, length).max(initial=0) < 0x80:  # ASCII is quicker to check
        return True
    buffers = [None, pa.py_buffer(np.array([0, length], np.int64)), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


class Recoded(io.RawIOBase):
    """A stream of text in some encoding, as UTF-8."""

    def __init__(self, stream: BufferedIOBase, encoding: str) -> None:
        self._file = io.TextIOWrapper(stream, encoding, newline="")  # type: ignore[type-var]
        self._ready = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            self._ready = self._ready or self._file.read(1 << 16).encode()
        except UnicodeError as error:
            raise ShardError(f"it is not {self._file.encoding}: {error}. Check --encoding.") from None
        count = min(len(buffer), len(self._ready))
        buffer[:count], self._ready = self._ready[:count], self._ready[count:]
        return count

    def close(self) -> None:
        if not self.closed and not self._file.closed:
            self._file.detach()  # or it would close the shard
        super().close()
