"""Keeping what takes seconds to make in the user's cache folder. A damaged file is made again."""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from .files import cache_home, replacing
from .identity import digest

T = TypeVar("T")
_MOST_KEPT = 4  # of one kind


def kept(kind: str, identity: object, make: Callable[[], T], most: int = _MOST_KEPT) -> T:
    """What `make` gives, or gave before. `identity` is all that decides its result."""
    path = cache_home() / kind / digest(identity)
    with suppress(OSError):
        content = memoryview(path.read_bytes())
        if content[:4] == _checksum(path.name, content[4:]):
            path.touch()
            return pickle.loads(content[4:])
    value = make()
    pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    with suppress(OSError):  # a full or read-only disk costs only time
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        for older in sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True)[most - 1 :]:
            older.unlink()
        own = path.with_suffix("." + os.urandom(8).hex())  # many scans may start at once
        with replacing(own) as file:
            file.writelines([_checksum(path.name, pickled), pickled])
        own.replace(path)
    return value


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(4)
