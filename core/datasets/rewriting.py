"""A dataset's files, less some of their sentences."""

import io
import json
import re
from itertools import count
from pathlib import Path

from ..compression import codec_of
from ..db.store import Row
from ..errors import InputError
from ..files import read_bytes
from ..identity import hash63
from .key_files import key_file_of, read_keys
from .reading import open_source, read_source
from .settings import DatasetSettings
from .source import DatasetFile, Source

_DOCUMENT_COMMENT = re.compile(r"\ufeff?#\s*(newdoc|global\.|meta::)")


def source_files(file: Row) -> list[Path]:
    """A file of `dataset_files`, and its file of keys if it has one."""
    if not file["digest"]:
        raise InputError(file["path"], None, "is no file of the benchmark, so there is nothing to copy. Add its files.")
    keys = key_file_of(Path(file["path"]), _settings(file).key_file)
    return [Path(file["path"]), *([keys] if keys else [])]


def files_without(file: Row, dropped: set[int]) -> dict[Path, bytes | None]:
    """The bytes of each of `source_files`, less some sentences. None for a file that was one item."""
    path, *keys = source_files(file)
    content = read_bytes(path)
    if f"{hash63(content):016x}" != file["digest"]:
        raise InputError(path, None, "has changed since it was added. Add it again, and scan again.")
    if not dropped:
        return {one: one.read_bytes() for one in (path, *keys)}
    source = open_source(content, path, _settings(file))
    read = read_source(source)
    if len(read.sentences) != file["sentences"]:
        raise InputError(path, None, "is read otherwise than when it was added. Add it again, and scan again.")
    if source.records and source.records.without:
        rest = source.records.without({read.extents[index].start for index in dropped})
    else:
        rest = source.encoded("".join(_lines_without(source.raw_lines(), read, dropped)))
    contents = {path: rest}
    if read.fields:  # only items have keys
        contents |= {one: _keys_without(one, file, dropped) for one in keys}
    return {one: None if content is None else _compressed_as(one, content) for one, content in contents.items()}


def _settings(file: Row) -> DatasetSettings:
    return DatasetSettings(**json.loads(file["settings"]))


def _keys_without(path: Path, file: Row, dropped: set[int]) -> bytes:
    source, numbers = Source(read_bytes(path), path, _settings(file)), count()
    read_keys(path, source.settings.encoding, file["sentences"])  # which refuses a file that no longer fits
    return source.encoded("".join(line for line in source.raw_lines() if line.strip() and next(numbers) not in dropped))


def _compressed_as(path: Path, content: bytes) -> bytes:
    with open(path, "rb") as original:
        if not (codec := codec_of(original)):
            return content
    with codec.open(compressed := io.BytesIO(), "wb") as stream:
        stream.write(content)
    return compressed.getvalue()


def _lines_without(lines: list[str], read: DatasetFile, dropped: set[int]) -> list[str]:
    """A sentence goes with its comments and the blank lines after it. A document keeps its mark if anything is left."""
    living = {sentence.document for index, sentence in enumerate(read.sentences) if index not in dropped}
    gone = set()
    for index in dropped:
        start, stop = read.extents[index].start, read.extents[index].stop
        while start < stop and not lines[start].strip():
            start += 1
        while stop < len(lines) and not lines[stop].strip():
            stop += 1
        keeps_mark = read.sentences[index].document in living
        gone |= {n for n in range(start, stop) if not (keeps_mark and _DOCUMENT_COMMENT.match(lines[n]))}
    return [line for number, line in enumerate(lines) if number not in gone]
