"""A matcher's first use in a process, which may be one of many that start together."""

import pickle
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

import numba
from filelock import FileLock

from ..core.identity import hash63
from .kernels.compiling import cache_folder
from .search import Search, kept_search

_LARGE = 100_000  # bytes of compressed items
_PATIENCE = 600  # seconds, after which a process compiles for itself


@lru_cache(maxsize=4)
def search_of(datasets: bytes) -> Search:
    """An engine may unpickle a matcher for every batch, and its index is still built only once in each process."""
    with _compiling_once():
        search = kept_search(hash63(datasets), lambda: pickle.loads(zlib.decompress(datasets)), len(datasets) > _LARGE)
        search.warm_up()
    return search


@contextmanager
def _compiling_once() -> Iterator[None]:
    """One process compiles the kernels while the others wait, since numba does not lock what it keeps of them."""
    if not (folder := cache_folder()):
        yield
        return
    done = folder / f"compiled-{sys.implementation.cache_tag}-{numba.__version__}"
    lock = FileLock(folder / "compiling.lock", timeout=_PATIENCE)
    if not done.exists():
        with suppress(OSError, NotImplementedError):  # the file systems of some clusters have no locks
            lock.acquire()
    if done.exists():
        lock.release()  # those that waited now load the kernels side by side
    try:
        yield
        with suppress(OSError):
            done.touch()
    finally:
        lock.release()
