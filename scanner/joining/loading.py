"""Getting a matcher. Its kernels take a while to load, so nothing imports it before it is needed.

Indexing large datasets takes seconds, so the latest few matchers are kept in the user's cache folder.
"""

import mmap
import os
import pickle
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.db.store import Store
from ...core.files import cache_home, replacing
from ...core.identity import digest

if TYPE_CHECKING:
    from ...matching.matcher import Matcher

_FEWEST_KEPT_ROWS, _MOST_KEPT = 2000, 4
_ALIGNMENT = 64
_LATEST: "dict[frozenset[int], Matcher]" = {}


def matcher_for(store: Store, datasets: Collection[int]) -> "Matcher":
    """A scan and its join need the same one. A dataset's id stands for its content, whatever the database."""
    if frozenset(datasets) not in _LATEST:
        _LATEST.clear()
        _LATEST[frozenset(datasets)] = _kept_or_new(store, frozenset(datasets))
    return _LATEST[frozenset(datasets)]


def _kept_or_new(store: Store, datasets: frozenset[int]) -> "Matcher":
    from ...matching.matcher import Matcher

    path = cache_home() / "matchers" / digest([sorted(datasets), _code()])
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return _read(path)
    matcher = Matcher(
        store.arrow_of("reads/sentences_to_match", {"datasets": list(datasets)}).combine_chunks(), datasets
    )
    if matcher.targets.rows >= _FEWEST_KEPT_ROWS and matcher.targets.is_complete:
        with suppress(OSError):  # a full or read-only disk costs only time
            _write(path, matcher)
            return _read(path)
    return matcher


def _code() -> list[str]:
    """All that decides what a matcher holds, beside its datasets."""
    core = Path(__file__).parents[2]
    sources = [*core.glob("matching/*.py"), *core.glob("matching/kernels/*.py"), core / "core/folding.py"]
    sources.append(core / "sql" / "reads" / "matching.sql")
    versions = [sys.version, *(sys.modules[name].__version__ for name in ("numpy", "pyarrow"))]
    return versions + [path.read_text(encoding="utf-8") for path in sorted(sources)]


def _write(path: Path, matcher: "Matcher") -> None:
    """A pickle, and after it the bytes of its arrays."""
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(matcher, 5, buffer_callback=arrays.append)
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    for older in sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True)[_MOST_KEPT - 1 :]:
        older.unlink()
    own = path.with_suffix("." + os.urandom(8).hex())  # many scans may start at once
    with replacing(own) as file:
        pickle.dump((pickled, [array.raw().nbytes for array in arrays]), file)
        for array in arrays:
            file.writelines([bytes(-file.tell() % _ALIGNMENT), array.raw()])
        file.flush()
        os.fsync(file.fileno())  # after a crash, zeros in place of the index would match nothing
    own.replace(path)


def _read(path: Path) -> Any:
    """The arrays are mapped, so a process holds only the pages that it uses."""
    with open(path, "rb") as file:
        (pickled, sizes), end = pickle.load(file), file.tell()
        content, arrays = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)), []
    for size in sizes:
        end += -end % _ALIGNMENT + size
        arrays.append(content[end - size : end])
    if end != len(content):
        raise EOFError
    path.touch()
    return pickle.loads(pickled, buffers=arrays)
