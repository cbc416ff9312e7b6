"""Which harness wrote a file, and which files of a folder hold results."""

import re
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from ....core.compression import READ_ERRORS, decompressed
from ....core.errors import InputError
from .base import Log
from .inspect_ai import read_inspect_archive, read_inspect_json
from .lighteval import read_lighteval
from .lm_eval import read_lm_eval

Reader = Callable[[Path], Log]

ADVICE = (
    "Give what lm_eval --log_samples, lighteval --save-details or inspect eval wrote: one file, or the run's folder."
)
_BY_SUFFIX: dict[str, Reader] = {".parquet": read_lighteval, ".eval": read_inspect_archive}
# JSON is told by a key near its start, since people rename these files.
_BY_KEY: dict[bytes, Reader] = {rb'"eval"\s*:\s*\{': read_inspect_json, rb'"doc(_id)?"\s*:': read_lm_eval}
_SURE_KEYS = ((b'"doc_id"', b'"doc"', b'"filtered_resps"'), (b'"eval"', b'"run_id"', b'"task"'))
_JSON = re.compile(rb'\W*\{\s*"\w+"\s*:')
# Not hidden files, nor Inspect's index of a folder, which repeats the header of each log.
_IN_FOLDER = re.compile(r"(?!\.|logs\.json$)(details_.*\.parquet|.*\.eval|.*\.jsonl?(\.\w+)?)", re.IGNORECASE)
# Readers take a log to be as its harness writes it. These are what another content, or damage, raises in them.
_MALFORMED = (*READ_ERRORS, pa.ArrowException, LookupError, TypeError, ValueError, AttributeError, RuntimeError)
_SUMMARY = re.compile(r"results(.*)\.json")


def holds_results(path: Path) -> bool:
    """Whether a path is for `read_logs`, and no CoNLL file."""
    return path.is_dir() or _reader(path) is not None or _JSON.match(_start(path)) is not None


def holds_logs(path: Path) -> bool:
    """Whether a path has a harness's logs, and not a benchmark's own files, which may have a field `doc_id` too."""
    return path.exists() and any(map(_is_surely_log, _files(path)))


def read_logs(path: Path) -> list[Log]:
    """A file's log, or those in a folder at any depth. Of a log and its retries, only the last counts."""
    readers = {file: reader for file in _files(path) if (reader := _reader(file))}
    if not readers:
        raise InputError(path, None, f"holds no results for single items. {ADVICE}")
    logs = {}
    for file, reader in readers.items():
        try:
            source = reader(file)
        except _MALFORMED as error:
            problem = f"not as its harness writes it ({type(error).__name__}: {error}). {ADVICE}"
            raise InputError(file, None, problem) from error
        logs[source.attempt_at or file, source.task, source.model] = source  # Inspect's names start with the time
    return [*logs.values()]


def _files(path: Path) -> list[Path]:
    """lm-eval's summary stands for the samples of its run."""
    if path.is_dir():
        files = [one for one in path.rglob("*") if _IN_FOLDER.fullmatch(one.name)]
    elif (summary := _SUMMARY.fullmatch(path.name)) and not _reader(path):
        files = [one for one in path.parent.glob("samples_*") if summary[1] in one.name]
    else:
        files = [path]
    return sorted(file for file in files if not file.is_dir())


def _is_surely_log(path: Path) -> bool:
    if path.suffix.lower() in _BY_SUFFIX:
        return path.match("details_*") or (path.match("*.eval") and _start(path).startswith(b"PK"))
    start = _start(path)
    if path.match("samples_*") and re.search(rb'"doc"\s*:\s*\{', start):
        return True
    return any(all(key in start for key in keys) for keys in _SURE_KEYS)


def _reader(path: Path) -> Reader | None:
    if reader := _BY_SUFFIX.get(path.suffix.lower()):
        return reader
    start = _start(path)
    keyed = (reader for key, reader in _BY_KEY.items() if re.search(key, start))
    # A samples file that was cut off or emptied must be refused, or its subject would go missing in silence.
    return next(keyed, read_lm_eval if path.match("samples_*.json*") else None)


def _start(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # a pipe can be read only once
        return b""
    try:
        with open(path, "rb") as file:
            return decompressed(file).read(1 << 16)
    except READ_ERRORS as error:
        raise InputError(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}.") from error
