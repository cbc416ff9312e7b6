"""Adding datasets to the database."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

from ..db.datasets import Dataset, changing_datasets, get_dataset, list_datasets, load_sentences
from ..db.store import Row, Store
from ..errors import InputError, SettingsError, TagleakError
from ..folding import fold
from ..identity import digest, hash63
from ..rules import RULES, first_twins, is_too_short
from ..sentences import ANSWER, SPLITS, Item, Sentence
from ..wording import counted
from .downloading import is_url
from .places import Datasets, read_places
from .settings import DatasetSettings
from .splits import Split

_PARTS = [part.name for part in fields(Item)]
_LATER_PARTS = ("more_texts", "other_keys")


class PartlyAddedError(TagleakError):
    """Some datasets could not be added. `added` has the others."""

    def __init__(self, added: list[Dataset], faults: Sequence[TagleakError]) -> None:
        lines = [f"Added {counted(len(added), 'dataset')}, but not these:", *(f"  {fault}" for fault in faults)]
        super().__init__("\n".join(lines) if added or faults[1:] else str(faults[0]))
        self.added = added


class _ConflictError(TagleakError):
    """A dataset has another split of that name already."""


def add_datasets(store: Store, paths: Iterable[str | Path], settings: DatasetSettings | None = None) -> list[Dataset]:
    """Add the files or folders, each to the dataset named after its folder, and join them with earlier scans.

    A split that was read from the same files before is replaced, and a dataset's other splits stay. A folder of
    several configurations gives a dataset for each. A fault in any file is raised before anything is stored.
    In a suite, a faulty benchmark does not stop the others, and the faults are raised at the end.

    Args:
        store: The database.
        paths: Files, folders, URLs or suite files.
        settings: How to read files that are not in a published form.
    """
    names: list[str] = []
    faults = []
    for read in read_places(paths, settings):
        if isinstance(read, TagleakError):
            faults.append(read)
            continue
        try:
            _store(store, read)
            names += read
        except _ConflictError as error:
            faults.append(error)
    added = _joined(store, names)
    if faults:
        raise PartlyAddedError(added, faults)
    return added


def add_sentences(store: Store, name: str, splits: Mapping[str, Sequence[Sentence]], origin: str) -> Dataset:
    """Add sentences that have no file of their own, such as those of `read_records`.

    Args:
        store: The database.
        name: The dataset's name.
        splits: The sentences of each split. The dataset's other splits stay.
        origin: Where they are from, such as a log's path. A split is replaced only from the same origin.
    """
    if not splits or not all(split in SPLITS and sentences for split, sentences in splits.items()):
        raise SettingsError(f"{origin}: each split needs some items, and one of the names {', '.join(SPLITS)}.")
    file = {"first_position": 0, "path": origin, "digest": "", "settings": "{}"}
    parts = {split: Split(list(s), [file | {"split": split, "sentences": len(s)}]) for split, s in splits.items()}
    _store(store, {name: parts})
    return _joined(store, [name])[0]


def _store(store: Store, read: Datasets) -> None:
    # Entering the writer commits what a killed command left in the spool, so the stored splits are read after that.
    with changing_datasets(store), store.writer() as writer:
        changes = [_tables(name, _with_stored(store, name, splits)) for name, splits in read.items()]
        for change in changes:
            if items := change.pop("items"):  # no view shows them until their dataset follows
                writer.put("put_items", {"items": items})
            writer.put("replace_dataset", change)


def _joined(store: Store, names: list[str]) -> list[Dataset]:
    if names:
        _join(store)
    datasets = {dataset.name: dataset for dataset in list_datasets(store)}
    return [datasets[name] for name in dict.fromkeys(names)]


def named_datasets(store: Store, name_or_path: str | Path) -> list[Dataset]:
    """The added dataset of that name, or else those of that path, URL or suite, which are added first."""
    is_known = any(dataset.name == name_or_path for dataset in list_datasets(store))
    if is_known or not (is_url(name_or_path) or Path(name_or_path).exists()):
        return [get_dataset(store, str(name_or_path))]
    return add_datasets(store, [name_or_path])


def resolve_dataset(store: Store, name_or_path: str | Path) -> Dataset:
    """As `named_datasets`, for a command that takes only one."""
    first, *others = named_datasets(store, name_or_path)
    if others:
        names = ", ".join(dataset.name for dataset in (first, *others))
        raise TagleakError(f"{name_or_path} holds several datasets, which are now added. Name one of them: {names}.")
    return first


def _join(store: Store) -> None:
    """Join new datasets with what earlier scans rebuilt. Only here does `core` call a package above it."""
    import_module("...scanner.joining", __package__).join_datasets(store)


def _with_stored(store: Store, name: str, splits: dict[str, Split]) -> dict[str, Split]:
    stored: dict[str, Split] = defaultdict(Split)
    for row in store.run("reads/dataset_files", {"dataset": name}):
        stored[row["split"]].files.append(row)
    paths = {file["path"] for part in splits.values() for file in part.files}
    for split, old in stored.items():
        is_reread = split in splits and {file["path"] for file in old.files} <= paths
        old.sentences = [] if is_reread else load_sentences(store, name, split)
        if split in splits and not is_reread and old.sentences != splits[split].sentences:
            raise _ConflictError(
                f"{name} already has another {split} split, from {old.files[0]['path']}. "
                "Give --name, or remove that dataset first."
            )
    return {split: (stored | splits)[split] for split in SPLITS if split in stored or split in splits}


def _tables(name: str, splits: dict[str, Split]) -> dict[str, list[Row]]:
    tasks = _tasks(splits)
    content = digest({split: list(map(_content, part.sentences)) for split, part in splits.items()})
    key: dict[str, Any] = {"dataset_id": hash63(f"{name} {content}".encode())}
    files = [file | key for part in splits.values() for file in part.files]
    return {
        "name": [{"name": name}],
        "datasets": [key | {"name": name, "digest": content, "tasks": tasks or ["none"], "rules": RULES}],
        "dataset_files": files,
        "sentences": [row | key for row in _sentence_rows(splits)],
        "gold_labels": [
            key | {"task": task, "split": split, "position": position, "labels": sentence.labels[task]}
            for task in tasks
            if task != ANSWER
            for split, part in splits.items()
            for position, sentence in enumerate(part.sentences)
        ],
        "items": [
            key | {"split": split, "position": position} | _parts(sentence.item)
            for split, part in splits.items()
            for position, sentence in enumerate(part.sentences)
            if sentence.item
        ],
    }


def _parts(item: Item) -> Row:
    return {name: getattr(item, name) for name in _PARTS}


def _content(s: Sentence) -> tuple[Any, ...]:
    """What a dataset's digest is made of. Where an item was read from is no part of it."""
    if s.item:
        # Parts that earlier releases lacked count only where they are used, so that old datasets keep their scans.
        parts = {name: part for name, part in _parts(s.item).items() if part or name not in _LATER_PARTS}
        return s.sent_id, parts | {"file": "", "row": 0}
    return s.words, s.labels, s.heads, s.sent_id, s.document, s.surface


def _tasks(splits: dict[str, Split]) -> list[str]:
    by_file = {
        file["path"]: part.sentences[file["first_position"]].tasks
        for part in splits.values()
        for file in part.files
        if file["sentences"]
    }
    first, tasks = next(iter(by_file.items()), ("", []))
    for path, others in by_file.items():
        if others != tasks:
            has = [", ".join(listed) or "no" for listed in (others, tasks)]
            problem = f"has {has[0]} labels, but {Path(first).name} has {has[1]}. Give --label-column or --name."
            raise InputError(path, None, problem)
    return tasks


def _folded(sentence: Sentence) -> str:
    """What two equal sentences have in common. An item with another passage or other choices is another item."""
    item = sentence.item
    return fold(" ".join([item.context or "", *item.texts, *sorted(item.choices)] if item else sentence.words))


def _sentence_rows(splits: dict[str, Split]) -> Iterable[Row]:
    folded = {split: list(map(_folded, part.sentences)) for split, part in splits.items()}
    for split, part in splits.items():
        elsewhere = {text for other, texts in folded.items() if other != split for text in texts if text}
        twins = first_twins(part.sentences)
        for position, (sentence, text) in enumerate(zip(part.sentences, folded[split], strict=True)):
            yield {
                "split": split,
                "position": position,
                "too_short": is_too_short(sentence),
                "twin_of": twins[position],
                "sent_id": sentence.sent_id,
                "document": sentence.document,
                "words": sentence.words,
                "surface": sentence.surface,
                "heads": sentence.heads,
                "folded_hash": hash63(text.encode()) if text else None,
                "in_other_split": text in elsewhere,
            }
