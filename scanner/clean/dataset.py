"""Writing a dataset without its exposed sentences."""

import io
import json
import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...core.compression import codec_of
from ...core.datasets import DatasetSettings, get_dataset
from ...core.datasets.reading import open_source, read_source
from ...core.datasets.source import DatasetFile
from ...core.db.corpora import get_corpus, warn_of_unsearched
from ...core.db.store import Row, Store
from ...core.errors import InputError, TagleakError
from ...core.files import read_bytes
from ...core.identity import hash63
from ...core.outputs import OutputFolder
from ...core.wording import counted, noun
from .levels import Level, at_least, chosen_splits

log = logging.getLogger(__name__)

_DOCUMENT_COMMENT = re.compile(r"\ufeff?#\s*(newdoc|global\.|meta::)")
_COMPANIONS = re.compile(r"(?i)licen[cs]e.*|(dataset_infos?|dataset_dict|state)\.json")


def clean_dataset(
    store: Store,
    name: str,
    folder: str | Path,
    level: Level = "text",
    splits: Sequence[str] = (),
    corpus: str | None = None,
) -> list[Row]:
    """Copy a dataset's files into a folder, less the sentences of those splits that are exposed at the level or worse.

    The items of a question benchmark are dropped in the same way. The result has a row for each file.

    Args:
        store: The database.
        name: The dataset's name.
        folder: Where to write the copy.
        level: The weakest level of exposure that drops a sentence.
        splits: The splits to clean: by default dev and test, or else train. The others are copied whole.
        corpus: The corpus in which exposure counts. By default it counts in any.
    """
    dataset = get_dataset(store, name)
    kind = noun(dataset.tasks[0])
    if corpus is not None or not store.query("FROM shards LIMIT 1"):
        get_corpus(store, corpus)
    levels, splits = at_least(level), chosen_splits(splits, dataset)
    rows = store.run("reads/exposed_sentences", {"dataset": name, "corpus": corpus, "splits": splits})
    exposed = {(row["split"], row["position"]) for row in rows if row["level"] in levels}
    if unchecked := {(row["split"], row["position"]) for row in rows if row["level"] == "unchecked"} - exposed:
        log.warning("The search is not complete for %s that the copy keeps.", counted(len(unchecked), kind))
    if short := {(row["split"], row["position"]) for row in rows if row["level"] == "too_short"} - exposed:
        log.warning(
            "The copy keeps %s too short to tell. --level too_short drops those too.", counted(len(short), kind)
        )
    warn_of_unsearched(store, corpus)
    files = store.run("reads/dataset_files", {"dataset": name})
    sources = [Path(file["path"]) for file in files]
    root = Path(os.path.commonpath([source.parent for source in sources]))
    targets = [Path(folder) / source.relative_to(root) for source in sources]
    if Path(folder).resolve() == root or set(map(Path.resolve, targets)) & set(map(Path.resolve, sources)):
        raise TagleakError(f"{folder} holds the dataset itself. Choose another folder.")
    results = []
    contents: dict[Path, bytes | None] = {path: path.read_bytes() for path in _companions(sources, root)}
    for file, source, target in zip(files, sources, targets, strict=True):
        dropped = {
            index for index in range(file["sentences"]) if (file["split"], file["first_position"] + index) in exposed
        }
        contents[source] = _without(file, dropped)
        kept = file["sentences"] - len(dropped)
        results.append({"split": file["split"], "kept": kept, "dropped": len(dropped), "file": str(target)})
    output = OutputFolder(folder, f"clean dataset {name}", [file["path"] for file in files])
    output.replace_with({path.relative_to(root).as_posix(): content for path, content in contents.items()})
    return results


def _companions(sources: list[Path], root: Path) -> list[Path]:
    """Licences, and the files without which Hugging Face's `datasets` would not load the copy."""
    folders = {above for source in sources for above in source.parents if above.is_relative_to(root)}
    return [
        path for folder in folders for path in folder.iterdir() if path.is_file() and _COMPANIONS.fullmatch(path.name)
    ]


def _without(file: Row, dropped: set[int]) -> bytes | None:
    """A file's bytes, compressed as they were, less some of its sentences. None for a file that was one item."""
    path = Path(file["path"])
    content = read_bytes(path)
    if f"{hash63(content):016x}" != file["digest"]:
        raise InputError(path, None, "has changed since it was added. Add it again, and scan again.")
    if not dropped:
        return path.read_bytes()
    source = open_source(content, path, DatasetSettings(**json.loads(file["settings"])))
    read = read_source(source)
    if len(read.sentences) != file["sentences"]:
        raise InputError(path, None, "is read otherwise than when it was added. Add it again, and scan again.")
    if source.records and source.records.without:
        rest = source.records.without({read.extents[index].start for index in dropped})
    else:
        rest = source.encoded("".join(_lines_without(source.raw_lines(), read, dropped)))
    with open(path, "rb") as original:
        if rest is None or not (codec := codec_of(original)):
            return rest
    with codec.open(compressed := io.BytesIO(), "wb") as stream:
        stream.write(rest)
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
