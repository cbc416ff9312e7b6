"""CoNLL column files: a word on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from string import digits

from ...errors import InputError
from ...sentences import Sentence
from ...spans import SPAN_TASKS
from ...tagsets import POS_TAGS
from ..settings import DatasetSettings
from ..source import DatasetFile, Source
from .comments import read_mark
from .conllu import is_conllu
from .recognition import from_io, is_io, label_columns, label_fault, normalised, task_of, without_language

_SPACES = re.compile(" +")
_HEADER = {"word", "words", "token", "tokens", "form"}
MAX_COLUMNS = 100


@dataclass(frozen=True)
class _Columns:
    width: int
    word: int
    labels: dict[str, int]
    tags: set[str]  # what a `pos` label can be
    numbered: bool
    bare_types: dict[int, set[str]]  # the labels of each span column that has no prefixes


def read_columns(source: Source) -> DatasetFile:
    """The sentences of a file, whose columns are recognised unless the settings give them."""
    lines, path, settings = source.lines, source.path, source.settings
    if is_conllu(source):  # with given columns: range lines and empty nodes are still not words
        lines = ["#" if line[:1].isdigit() and not line.split()[0].isdigit() else line for line in lines]
        settings = replace(settings, word_column=settings.word_column or 2)
    rows = _rows(lines)
    columns = _find_columns(rows, path, settings)
    result = DatasetFile([], [])
    pending: list[list[str]] = []
    document = sent_id = None
    first = 0

    def close(end: int) -> None:
        nonlocal first, sent_id
        if pending:
            cells = list(zip(*pending, strict=True))
            labels = {task: normalised(task, cells[column]) for task, column in columns.labels.items()}
            result.sentences.append(Sentence(cells[columns.word], labels, None, sent_id, document))
            result.extents.append(range(first, end))
            first, sent_id = end, None
            pending.clear()

    for index, row in enumerate(rows):
        for column, types in columns.bare_types.items():
            if len(row) == columns.width and (row[column] in types or "\t" in lines[index]) and not _is_header(row):
                row[column] = from_io(row[column])
        if not row:
            close(index)
        elif row[0].upper() == "-DOCSTART-":
            close(index)
            document, first = f"document-{len(result.sentences)}", index + 1
        elif row[0].startswith("#") and not _has_columns(row, columns):
            if mark := read_mark(lines[index]):
                close(index)
                if mark[0] == "newdoc":
                    document = mark[1] or f"document-{len(result.sentences)}"
                else:
                    sent_id = mark[1]
        elif not pending and not result.sentences and _is_header(row):
            first = index + 1
        else:
            if fault := _fault(row, columns, len(pending)):
                raise InputError(path, index + 1, fault)
            pending.append(row)
    close(len(rows))
    if len(result.sentences) > 4 and all(len(sentence.words) == 1 for sentence in result.sentences):
        raise InputError(path, 2, "a blank line follows every word. Keep blank lines only between sentences.")
    if len(result.sentences) == 1 and len(words := result.sentences[0].words) > 100 and words.count(".") > 3:
        raise InputError(path, None, f"has no blank line in {len(words):,} words. Put one after each sentence.")
    return DatasetFile(without_language(result.sentences), result.extents)


def _rows(lines: Sequence[str]) -> list[list[str]]:
    """Cells by line. A word may hold a space where its line has enough tabs."""
    rows = [[cell for part in line.split("\t") if (cell := part.strip(" "))] if line.strip() else [] for line in lines]
    widths = Counter(len(row) for row in rows if row and not row[0].startswith("#"))
    usual = widths.most_common(1)[0][0] if widths else 0
    return [unquoted(row if len(row) == usual > 1 or not row else _SPACES.split(" ".join(row))) for row in rows]


def unquoted(cells: list[str]) -> list[str]:
    """A quote can be a word, but no label is quoted: then a spreadsheet has quoted every cell."""
    if all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells):
        return [cell[1:-1].replace('""', '"') for cell in cells if cell != '""']
    return cells


def _is_header(row: list[str]) -> bool:
    names = {cell.lower() for cell in row}
    kinds = {"tag", "tags", "label", "labels", "pos", "upos", "ner", "chunk", "ner_tags", "pos_tags"}
    return bool(names & _HEADER and names & kinds)


def _find_columns(rows: list[list[str]], path: Path, settings: DatasetSettings) -> _Columns:
    plain = [row for row in rows if row and not row[0].startswith(("#", "-DOCSTART-")) and not _is_header(row)]
    if not plain:
        raise InputError(path, None, "has no sentences.")
    width = Counter(map(len, plain)).most_common(1)[0][0]
    given = [column for column in (settings.word_column, *settings.label_columns.values()) if column is not None]
    if wrong := [column for column in given if not isinstance(column, int) or column > width]:
        raise InputError(path, None, f"has columns 1 to {width}, so there is no column {wrong[0]}.")
    counts = [
        Counter(column) for column in zip(*(row[:MAX_COLUMNS] for row in plain if len(row) == width), strict=True)
    ]
    numbered = width > 2 and "1" in counts[0] and all(value.isdecimal() for value in counts[0])
    labels = {task: int(column) - 1 for task, column in settings.label_columns.items()}
    word = int(settings.word_column or 0) - 1
    free = [column for column in range(numbered, len(counts)) if column not in labels.values()]
    if word < 0 and free:
        unlabelled = [column for column in free if not task_of(counts[column])]
        word = next((c for c in unlabelled if _could_be_words([row[c] for row in plain if len(row) == width])), -1)
    others = [column for column in free if column != word]
    if not labels:
        labels = {task: key - 1 for task, key in label_columns({c + 1: counts[c] for c in others}, path).items()}
    if not labels and word >= 0 and len(others) == 1 and 3 * len(counts[others[0]]) < min(len(counts[word]), 1500):
        labels = {"pos": others[0]}  # few values beside many words: a tagset that is not known here
    if not labels or word < 0 or word in labels.values():
        raise InputError(
            path,
            None,
            f"no words and labels were recognised in its {width} column(s), split at tabs or spaces. "
            "Give --word-column N and --label-column TASK=N, --question-field for a table of questions, "
            "or --text-field for plain text.",
        )
    tags = set(counts[labels["pos"]]) | POS_TAGS if "pos" in labels else set()
    spans = [column for task, column in labels.items() if task in SPAN_TASKS and column < len(counts)]
    bare = {column: set(counts[column]) for column in spans if is_io(counts[column])}
    return _Columns(width, word, labels, tags, numbered and word != 0, bare)


def _could_be_words(cells: list[str]) -> bool:
    """The id of a sentence or a file repeats from row to row, and a word's number counts up."""
    if len(cells) < 4:
        return True
    alike = sum(
        a.rstrip(digits) == b.rstrip(digits) and (a == b or len(a) > 3 or a.isdigit()) for a, b in pairwise(cells)
    )
    return 2 * alike < len(cells) - 1


def _has_columns(row: list[str], columns: _Columns) -> bool:
    """Whether a line that starts with `#` is a word's."""
    if len(row) != columns.width or columns.numbered:
        return False
    return all(
        not label_fault(task, row[column]) if task in SPAN_TASKS else row[column] in columns.tags
        for task, column in columns.labels.items()
    )


def _fault(row: list[str], columns: _Columns, words_before: int) -> str | None:
    if len(row) != columns.width:
        return f"{len(row)} column(s), where other lines have {columns.width}. Mend it, or start it with '#'."
    if columns.numbered and (row[0] in ("0", "1")) != (words_before == 0) and (row[0], words_before) != ("1", 1):
        return f"word number {row[0]} is out of order. Is a blank line missing, or one too many?"
    for task, column in columns.labels.items():
        if fault := label_fault(task, row[column]):
            return fault
    return None
