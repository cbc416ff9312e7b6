"""Records with a list of words and lists of labels, as Hugging Face exports them."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...sentences import Sentence
from ...spans import SPAN_TASKS
from ...wording import storable
from ..names import names_an_item
from ..settings import DatasetSettings
from ..source import DatasetFile, Records, Source, class_names, id_of, is_strings
from .recognition import from_io, is_io, label_columns, label_fault, normalised, without_language
from .span_lists import span_field
from .ud_export import only_words

_WORD_FIELDS = ("tokens", "words", "str_words", "token", "word", "forms", "form", "sentence", "text")
_TASK_IN_NAME = {"ner": "ner|entit", "chunk": "chunk", "pos": "pos"}


def read_lists(source: Source) -> DatasetFile | None:
    """One sentence for each record that has words."""
    records, path, settings = source.records, source.path, source.settings
    if not records or settings.names_item_fields:
        return None
    first = next((row for row in records.rows if any(v and isinstance(v, list) for v in row.values())), records.rows[0])
    if not (word_field := _word_field(first, path, settings)):
        return None
    if not (fields := _label_fields(records, first, word_field, path, settings)):
        return None
    bare = {
        task
        for task, (name, names) in fields.items()
        if task in SPAN_TASKS and is_io({label for row in records.rows for label in _named(row.get(name), names) or ()})
    }
    upos_field, upos_names = fields.get("pos", ("", None))
    if "upos" in first and upos_field != "upos":
        upos_field, upos_names = "upos", class_names(records.features.get("upos"))
    result = DatasetFile([], [])
    for row, extent in zip(records.rows, records.extents, strict=True):
        if not is_strings(row.get(word_field)):
            raise InputError(path, extent.start + 1, f"{word_field!r} is not a list of words.")
        row, surface = only_words(row, word_field, _named(row.get(upos_field), upos_names))
        words = row[word_field]
        labels = {}
        for task, (name, names) in fields.items():
            values = _named(row.get(name), names)
            if values is None or len(values) != len(words):
                raise InputError(path, extent.start + 1, f"{name!r} does not give a known label for each word.")
            values = list(map(from_io, values)) if task in bare else values
            if fault := next(filter(None, (label_fault(task, value) for value in values)), None):
                raise InputError(path, extent.start + 1, fault)
            labels[task] = normalised(task, _words(values))
        if words and words != ["-DOCSTART-"]:
            result.sentences.append(Sentence(_words(words), labels, sent_id=id_of(row), surface=surface))
            result.extents.append(extent)
    return DatasetFile(without_language(result.sentences), result.extents)


def _has_integers(value: Any) -> bool:
    return isinstance(value, list) and any(type(item) is int for item in value)


def _words(words: list[str]) -> tuple[str, ...]:
    return tuple(map(storable, words))


def _field(column: int | str, row: dict[str, Any], path: Path) -> str:
    fields = list(row)
    if isinstance(column, int) and column <= len(fields):
        return fields[column - 1]
    if column not in fields:
        raise InputError(path, None, f"has no field {column!r}. The fields are: {', '.join(fields)}.")
    return str(column)


def _word_field(row: dict[str, Any], path: Path, settings: DatasetSettings) -> str | None:
    if settings.word_column is not None:
        return _field(settings.word_column, row, path)
    lists = {name.lower(): name for name, value in row.items() if is_strings(value)}
    return next((lists[name] for name in _WORD_FIELDS if name in lists), None)


def _named(values: Any, names: tuple[str, ...] | None) -> list[str] | None:
    if is_strings(values):
        return values
    if names and isinstance(values, list) and all(type(v) is int and 0 <= v < len(names) for v in values):
        return [names[value] for value in values]
    return None


def _label_fields(
    records: Records, first: dict[str, Any], word_field: str, path: Path, settings: DatasetSettings
) -> dict[str, tuple[str, tuple[str, ...] | None]]:
    """Each task's field, with the names of its integers. Nothing for spans with offsets, or for questions."""
    lists = [name for name, value in first.items() if isinstance(value, list) and name != word_field]
    names = {name: class_names(records.features.get(name)) for name in lists}
    integers = [name for name in lists if _has_integers(first[name]) and re.search("tag|label|ner|pos|chunk", name)]
    chosen = {task: _field(column, first, path) for task, column in settings.label_columns.items()}
    for task, given in settings.label_names.items():
        matching = [name for name in integers if re.search(_TASK_IN_NAME[task], name)] or integers
        if task not in chosen and len(matching) != 1:
            raise InputError(path, None, f"say which field the names are for, with --label-column {task}=FIELD.")
        names[chosen.setdefault(task, matching[0] if matching else "")] = given
    if not chosen:
        values = {
            name: Counter(label for row in records.rows for label in _named(row.get(name), names[name]) or ())
            for name in lists
        }
        chosen = label_columns({name: counts for name, counts in values.items() if counts}, path)
        if "pos" not in chosen and (field := next((n for n in lists if "pos" in n.lower() and values[n]), None)):
            chosen["pos"] = field
    needed = chosen.values() if settings.label_columns or settings.label_names else integers
    if unnamed := [name for name in needed if _has_integers(first[name]) and not names.get(name)]:
        problem = (
            f"the labels in {unnamed[0]!r} are integers. Give their names, in order, with --label-names TASK=FILE."
        )
        raise InputError(path, None, problem)
    if (not chosen or settings.label_columns) and span_field(records.rows, settings):
        return {}
    if not chosen and names_an_item(first) and not settings.names_columns:
        return {}
    if not chosen:
        raise InputError(path, None, f"no labels recognised in {', '.join(first)}. Give --label-column TASK=FIELD.")
    return {task: (name, names.get(name)) for task, name in chosen.items()}
