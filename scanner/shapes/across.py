"""Sentences that run across a group: a row of words, and rows of labels of the same length."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...core.spans import is_span_label
from ...core.tagsets import ENTITY_TYPES, PENN_PUNCTUATION, UPOS, span_task
from .groups import Found, Group, Row, Tags
from .words import WORD_NAME, choose_words

_LABEL_SHARE = 0.75
_FARTHEST = 4  # rows of the same length between the words and their labels
_WORD = re.compile(r"(?i)\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+(?:[-.,]\w+)*|\S")
_INTEGER_LABELS = re.compile(r"(?i)\w*(?:tags?|labels?|ner|pos)")


def sentences_across(groups: Sequence[Group], tags: Tags) -> list[Found]:
    """Rows are paired within their group, or else with the rows that other groups leave over."""
    found: list[Found] = []
    left_over: dict[str, list[Row]] = defaultdict(list)
    for group in groups:
        shape = "lists" if group.shape in ("tuples", "objects") else "rows"
        paired = list(_paired(group.rows, tags, shape))
        found += paired
        if not paired and shape == "lists":
            left_over[shape] += group.rows
    for shape, rows in left_over.items():
        found += _paired(sorted(rows), tags, shape)
    is_sure = any(_is_integers(labels) or tags.is_convincing([labels]) for f in found for labels in f.labels.values())
    return found if is_sure else []


def _is_integers(cells: Sequence[str]) -> bool:
    return all(cell.removeprefix("-").isdigit() for cell in cells)


def _kind(row: Row, tags: Tags) -> str | None:
    """Which sort of labels a row has, if it has labels."""
    cells = row.cells
    if row.name and _INTEGER_LABELS.fullmatch(row.name) and _is_integers(cells):
        return "integers"
    if tags.count(cells) < _LABEL_SHARE * len(cells) - (len(cells) > 2) * 0.25 or PENN_PUNCTUATION.issuperset(cells):
        return None
    if 2 * sum(is_span_label(cell) or cell in ENTITY_TYPES for cell in cells) > len(cells):
        return span_task(cells)
    return "upos" if 2 * sum(cell in UPOS for cell in cells) > len(cells) else "pos"


def _paired(rows: Sequence[Row], tags: Tags, shape: str) -> Iterator[Found]:
    by_length: dict[int, list[tuple[Row, str | None]]] = defaultdict(list)
    kinds = [(row, _kind(row, tags)) for row in rows if len(row.cells) > 1]
    for index, (row, kind) in enumerate(kinds):
        wanted = [len(other.cells) for other, is_labels in kinds[index + 1 : index + 2] if is_labels and not kind]
        if wanted and wanted[0] > len(row.cells) and len(words := _WORD.findall(" ".join(row.cells))) == wanted[0]:
            row = row._replace(cells=words)  # the sentence stands as it is written, and its labels are for its words
        by_length[len(row.cells)].append((row, kind))
    for alike in by_length.values():
        if len(alike) < 2 or not any(kind for _, kind in alike):
            continue
        usable = [(row, kind) for row, kind in alike if kind or choose_words([row.cells], [row.name]) is not None]
        runs = [list(run) for _, run in groupby(usable, lambda pair: pair[1] is None)]
        if len(runs) % 2 and len(runs) > 1 and runs[0][0][1]:  # labels on both sides: words usually come first
            del runs[0]
        words_first = runs[0][0][1] is None
        for first, second in zip(runs[::2], runs[1::2], strict=False):
            words, labels = (first, second) if words_first else (second, first)
            yield from _sentences([row for row, _ in words], labels, words_first, shape)


def _sentences(
    words: list[Row], labels: list[tuple[Row, str | None]], words_first: bool, shape: str
) -> Iterator[Found]:
    """Pair a run of word rows with the run of label rows beside it."""
    layers: dict[tuple[str, str | None], list[Row]] = defaultdict(list)
    for row, kind in labels:
        layers[row.name, kind].append(row)
    count = max(map(len, layers.values()))
    if count > 1 and len(words) >= count:  # all the sentences' words, then all their labels
        chosen = words[-count:] if words_first else words[:count]
        pairs = [(row, [layer[i] for layer in layers.values() if len(layer) == count]) for i, row in enumerate(chosen)]
    else:
        nearby = words[-_FARTHEST:] if words_first else words[:_FARTHEST]
        nearest_first = nearby[::-1] if words_first else nearby
        best = choose_words([row.cells for row in nearest_first], [row.name for row in nearest_first])
        beside = [layer[0 if words_first else -1] for layer in layers.values()]  # further ones are other sentences'
        is_one_sentence = shape != "lists"  # rows of gold and of predicted labels, say
        pairs = [(nearest_first[best or 0], [row for row, _ in labels] if is_one_sentence else beside)]
    for row, layer_rows in pairs:
        # A list of small numbers could be anything, unless both keys say what it is.
        layer_rows = [
            labels for labels in layer_rows if not _is_integers(labels.cells) or WORD_NAME.fullmatch(row.name)
        ]
        if layer_rows:
            heading = len(row.cells) > 2 and all(_is_heading(labels.cells[0]) for labels in layer_rows)
            columns = {number: labels.cells[heading:] for number, labels in enumerate(layer_rows, 1)}
            extents = [(labels.start, labels.end) for labels in layer_rows]
            yield Found(row.start, shape, row.cells[heading:], dict(columns), extents)


def _is_heading(cell: str) -> bool:
    return bool(re.fullmatch(r"(?i)(?:\w*[ _])?(?:tags?|labels?|[ux]?pos|ner|chunks?|bio|iob2?|entity|gold)", cell))
