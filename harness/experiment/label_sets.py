"""A task's tagset, and the names under which a prompt shows its labels."""

import csv
import random
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from ...core.errors import InputError, SettingsError, TagleakError
from ...core.files import read_text
from ...core.spans import SPAN_TASKS
from ...core.tagsets import LABEL_SETS, builtin_tagsets
from ...core.wording import listed


def ordered_tagset(labels: Iterable[str], task: str) -> tuple[str, ...]:
    """The labels in the order of the built-in tagset that holds them all; else alphabetical, with spans by type."""
    present = set(labels)
    for tagset in builtin_tagsets().values():
        if present <= {"O", *tagset}:
            return tuple(label for label in dict.fromkeys(["O", *tagset]) if label in present)
    return tuple(sorted(present, key=lambda label: _split(label, task)[::-1]))


def shown_names(labels: Sequence[str], task: str, label_set: str, seed: int) -> tuple[str, ...]:
    """Each label's name in the prompt. In span tasks only the types change: `B-`, `I-` and `O` stay."""
    parts = [_split(label, task) for label in labels]
    classes = list(dict.fromkeys(name for _, name in parts if name))
    if label_set == "original":
        names = classes
    elif label_set == "shuffled":
        names = _deranged(classes, seed)
    elif label_set == "proxy":
        names = [str(number) for number in range(11, 11 + len(classes))]
    elif label_set == "words":
        names = _english(classes, task)
    elif Path(label_set).is_file():
        names = _from_file(classes, Path(label_set))
    else:
        raise SettingsError(f"Unknown label set {label_set!r}. Choose from: {', '.join(LABEL_SETS)}, or a file.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise TagleakError(f"{label_set} gives the name {repeated[0]!r} to two labels. Give each its own.")
    renamed = dict(zip(classes, names, strict=True))
    return tuple(prefix + renamed.get(name, "") for prefix, name in parts)


def _split(label: str, task: str) -> tuple[str, str]:
    """The part that every label set keeps, and the class."""
    return (label[:2], label[2:]) if task in SPAN_TASKS else ("", label)


def _deranged(classes: list[str], seed: int) -> list[str]:
    if len(classes) < 2:
        raise SettingsError("The shuffled label set needs at least two labels or span types.")
    generator = random.Random(f"shuffled {seed}")
    while True:
        names = generator.sample(classes, len(classes))
        if all(name != own for name, own in zip(names, classes, strict=True)):
            return names


def _english(classes: list[str], task: str) -> list[str]:
    known = tomllib.loads(files(__package__).joinpath("label_words.toml").read_text("utf-8")).get(task, {})
    # A tagset such as WNUT's is in words already.
    if missing := [name for name in classes if name not in known and not name.islower()]:
        raise SettingsError(
            f"The words label set has no name for {listed(missing, 8)}. "
            "Give --label-set a file with a label and its name on each line."
        )
    return [known.get(name, name.replace("-", " ").replace("_", " ")) for name in classes]


def _from_file(classes: list[str], path: Path) -> list[str]:
    """Lines that start with no label of the task, such as a header or a comment, are passed over."""
    names: dict[str, str] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        readings = [next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in "\t,;="]
        for fields in (*readings, line.split(maxsplit=1)):
            cells = [" ".join(field.split()) for field in fields if field.strip()]
            if len(cells) < 2 or cells[0] not in classes:
                continue
            if len(cells) > 2 or names.setdefault(cells[0], cells[1]) != cells[1]:
                raise InputError(path, number, f"{cells[0]} has more than one name. Keep one.")
            break
    if missing := [name for name in classes if name not in names]:
        raise TagleakError(
            f"{path} has no name for {listed(missing, 8)}. Each line needs a label or span type, "
            "spelt as in the dataset, then its name."
        )
    return [names[name] for name in classes]
