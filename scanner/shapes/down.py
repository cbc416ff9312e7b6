"""Sentences that run down a group: each row has one word and its labels."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.tagsets import PENN_PUNCTUATION
from .groups import Found, Group, Row, Tags
from .words import WORD_NAME, choose_words

_LABEL_SHARE = 0.6
_MOST_UNLABELLED = 2  # rows in a row, inside a sentence
_MOST_COLUMNS, _MOST_LABEL_COLUMNS = 64, 6
_NOT_A_WORD_ID = re.compile(r"\d+[-.]\d+")  # a multiword range or an empty node


class _ColumnRoles(NamedTuple):
    word: int | None  # None where the words are masked
    labels: list[int]
    is_conllu: bool


def sentences_down(groups: Sequence[Group], tags: Tags) -> list[Found]:
    """A table too short or too plain to judge is read like the nearest one of its width that could be judged."""
    tables = [(group, *table) for group in groups for table in _tables(group, tags)]
    own = [_column_roles(columns, names, tags) for _, _, columns, names in tables]
    latest = {len(table[2]): roles for table, roles in zip(tables[::-1], own[::-1], strict=True) if roles}
    found = []
    for (group, rows, columns, _), roles in zip(tables, own, strict=True):
        if roles:
            latest[len(columns)] = roles
        elif not (roles := latest.get(len(columns))) or not _fits(columns, roles, tags):
            continue
        if roles.word is None:  # no sentence, but no other lexer need try
            found.append(Found(rows[0].start, group.shape, (), {}, [(rows[0].start, rows[-1].end)]))
            continue
        if rows[0].cells[0] == "-DOCSTART-":
            continue
        labelled = [not tags.known.isdisjoint(rows[end].cells[c] for c in roles.labels) for end in (0, -1)]
        is_header = WORD_NAME.fullmatch(columns[roles.word][0]) and tags.strong.isdisjoint(rows[0].cells)
        kept = slice(not labelled[0] or bool(is_header and "POS" in rows[0].cells), len(rows) - (not labelled[1]))
        if rows := rows[kept]:
            labels = {column + 1: columns[column][kept] for column in roles.labels}
            shape = "conllu" if roles.is_conllu else group.shape
            extent = (rows[0].start, rows[-1].end)
            found.append(Found(extent[0], shape, columns[roles.word][kept], dict(labels), [extent]))
    return found


def _tables(group: Group, tags: Tags) -> Iterator[tuple[list[Row], list[tuple[str, ...]], Sequence[str]]]:
    """Runs of rows that are equally wide and have labels, as rows and as columns, with the columns' names."""
    run: list[Row] = []
    unlabelled: list[Row] = []
    names = group.names
    for row in [*group.rows, Row(0, 0, [])]:
        is_labelled = 1 < len(row.cells) <= _MOST_COLUMNS and not tags.known.isdisjoint(row.cells)
        if run and not is_labelled and row.cells and _NOT_A_WORD_ID.fullmatch(row.cells[0]):
            continue
        if run and (len(row.cells) != len(run[0].cells) or (not is_labelled and len(unlabelled) == _MOST_UNLABELLED)):
            width = len(run[0].cells)
            if width > 4 and all(row.cells[0].isdigit() or _NOT_A_WORD_ID.fullmatch(row.cells[0]) for row in run):
                run = [row for row in run if row.cells[0].isdigit()] or run
            columns = list(zip(*(row.cells for row in run), strict=True))
            yield run, columns, names if len(names) == width else [""] * width
            run, unlabelled = [], []
        if is_labelled:
            run += [*unlabelled, row]
            unlabelled = []
        elif run:
            unlabelled.append(row)
        elif not group.names and any(map(WORD_NAME.fullmatch, row.cells[:_MOST_COLUMNS])):
            names = row.cells


def _is_labels(column: Sequence[str], tags: Tags) -> bool:
    return not tags.known.isdisjoint(column) and tags.count(column) >= _LABEL_SHARE * len(column)


def _column_roles(columns: list[tuple[str, ...]], names: Sequence[str], tags: Tags) -> _ColumnRoles | None:
    is_ten_columns = len(columns) == 10 and columns[0][0].isdigit() and "".join(columns[6]).isdigit()
    first_rows = zip(*(c[:8] for c in columns), strict=True) if len(columns) > 4 and not is_ten_columns else ()
    if any(tags.count(cells) > max(4, 0.75 * len(cells)) for cells in first_rows):
        return None  # a row of labels: the sentences run across
    labels = [
        c for c, column in enumerate(columns) if _is_labels(column, tags) and not PENN_PUNCTUATION.issuperset(column)
    ]
    if len(labels) > _MOST_LABEL_COLUMNS or not tags.is_convincing([columns[column] for column in labels]):
        return None
    if is_ten_columns and (3 in labels or 4 in labels):
        return _ColumnRoles(None if set(columns[1]) == {"_"} else 1, [column for column in labels if column > 2], True)
    if any(column[0] == "[WORD]" == column[-1] for column in columns):  # as OntoNotes is handed out
        return _ColumnRoles(None, labels, False)
    others = [column for column in range(len(columns)) if column not in labels]
    word = choose_words([columns[column] for column in others], [names[column] for column in others])
    return None if word is None else _ColumnRoles(others[word], labels, False)


def _fits(columns: list[tuple[str, ...]], roles: _ColumnRoles, tags: Tags) -> bool:
    words = () if roles.word is None else columns[roles.word]
    has_words = roles.word is None or (
        set(words) != {"_"} and 2 * sum(word in tags.strong for word in words) < len(words)
    )
    return has_words and any(_is_labels(columns[column], tags) for column in roles.labels)
