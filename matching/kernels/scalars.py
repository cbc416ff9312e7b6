"""Single bytes and hex digits, for the kernels. Nothing here checks bounds."""

from typing import Any

import numpy as np

from .compiling import inlined


@inlined
def byte_at(data: Any, offset: int) -> Any:
    """Indexing without numba's test for a negative index, which costs a third of a tight loop."""
    return np.int64(data[np.uint64(offset)])


@inlined
def put_byte(data: Any, offset: int, value: int) -> None:
    data[np.uint64(offset)] = value


@inlined
def hex_at(data: Any, offset: int) -> int:
    """The value of one hex digit, or a large negative number."""
    byte = byte_at(data, offset)
    if 48 <= byte <= 57:
        return byte - 48
    return (byte | 32) - 87 if 97 <= (byte | 32) <= 102 else -(1 << 20)


@inlined
def hex4_at(data: Any, offset: int) -> int:
    """The value of four hex digits, or a negative number."""
    value = 0
    for index in range(offset, offset + 4):
        value = value * 16 + hex_at(data, index)
    return value
