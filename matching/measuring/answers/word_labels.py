"""A label for each word: beside each word, or as a row of labels before or after the sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from ....core.sentences import Sentence
from ....core.spans import SPAN_TASKS, is_span_label
from ....core.tagsets import ENTITY_TYPES, POS_TAGS, span_task
from ...normalising.documents import Span
from ...normalising.labels import is_type
from .agreement import as_iob2, judge
from .layout import Layout
from .records import Answer, Record

# A label such as `B-PER`, an integer, an escape or a word. Each starts with a class, by which `re` passes it over.
_SYMBOL = re.compile(
    r"[BIESLUbieslu]-(?:(?<![^\W_]..)|(?<=\\[nt]..))[A-Za-z]+(?:[-_.][a-z]+|_[A-Z]{2,}(?!-))*"
    r"|-\d+|\d\d*|\\[nt]|[^\W_][^\W_]*\$?"
)
_REMEMBERED = 20_000
_FEWEST = 3  # labels in a row

Symbol = tuple[str, Span]
Column = list[Symbol | None]


class _Kinds(dict[str, str]):
    """`L` for a label, `N` for an integer and a space for any other symbol, remembered."""

    def __init__(self, labels: frozenset[str]) -> None:
        self._known = frozenset(label.upper() for label in (*labels, *POS_TAGS, *ENTITY_TYPES, "O"))

    def __missing__(self, symbol: str) -> str:
        is_span = is_span_label(symbol[:2].upper() + symbol[2:]) and (symbol[2:].isupper() or is_type(symbol[2:]))
        kind = "N" if symbol.lstrip("-").isdigit() else "L" if is_span or symbol.upper() in self._known else " "
        if len(self) < _REMEMBERED:
            self[symbol] = kind
        return kind


_kinds = lru_cache(maxsize=64)(_Kinds)


def read_word_labels(
    sentence: Sentence, tasks: list[str], record: Record, layout: Layout, labels: frozenset[str]
) -> dict[str, Answer]:
    """The answer to each task that has one."""
    kinds, text = _kinds(labels), record.copy.document.text
    gaps, runs = _symbols_in(layout.gaps, text), _runs(sentence, record, kinds)
    answers = {}
    for task in tasks if gaps or runs else ():
        gold = sentence.labels.get(task)
        columns = [*_beside_words(gaps, layout.places, gold, task, kinds), *_in_rows(runs, record, sentence, gold)]
        if answer := _best(columns, layout.places, gold, task):
            answers[task] = answer
    return answers


def _symbols_in(gaps: list[Span], text: str) -> list[list[Symbol]]:
    """The symbols of each gap, if any stands between two words."""
    if not any(_SYMBOL.search(text, start, end) for start, end in gaps[1:-1] if text[start:end] != " "):
        return []
    return [[(symbol[0], symbol.span()) for symbol in _SYMBOL.finditer(text, *gap)] for gap in gaps]


def _best(columns: list[Column], places: list[Span | None], gold: tuple[str, ...] | None, task: str) -> Answer | None:
    answers = []
    for column in columns:
        found = as_iob2([symbol[0].upper() if symbol else "_" for symbol in column])
        compared = [index for index, symbol in enumerate(column) if symbol or places[index]]
        verdict = judge({0: found}, compared, gold, task)
        is_numbering = all(label in ("_", "O") or label.isdigit() for label in found) and "O" not in found
        if verdict.labelled or verdict.is_open or not is_numbering:
            is_this_task = task not in SPAN_TASKS or any(map(is_span_label, found))
            agreement = verdict.agreement if is_this_task or verdict.labelled else None
            answers.append(
                Answer(task, verdict.labelled, agreement, [symbol[1] for symbol in column if symbol], verdict.is_open)
            )
    return max(answers, key=lambda a: (a.labelled, a.is_open, a.agreement is not None, a.agreement), default=None)


def _beside_words(
    gaps: list[list[Symbol]], places: list[Span | None], gold: tuple[str, ...] | None, task: str, kinds: _Kinds
) -> Iterator[Column]:
    """The labels after each word, and those before each. Likewise the first and the last integers."""
    if not gaps:
        return
    placed = [index for index, place in enumerate(places) if place]
    labels = [[symbol for symbol in gap if kinds[symbol[0]] == "L"] for gap in gaps]
    if 2 * sum(any(symbol[0][0].isupper() for symbol in gap) for gap in labels) > len(placed):
        labels = [[symbol for symbol in gap if symbol[0][0].isupper()] for gap in labels]  # the others are lemmas
    numbers = [[symbol for symbol in gap if kinds[symbol[0]] == "N"] for gap in gaps]
    for after in (True, False):
        own = [gap if after else gap[::-1] for gap in (labels[1:] if after else labels[:-1])]
        chosen = [_label_of(gap, gold[index] if gold else "", task) for index, gap in zip(placed, own, strict=True)]
        columns = [chosen] if 2 * sum(map(bool, chosen)) > len(placed) or any(t and "-" in t[0] for t in chosen) else []
        own = numbers[1:] if after else numbers[:-1]
        if all(own) and not columns:  # beside labels, integers are ids and heads
            columns += [
                [gap[min(place, len(gap) - 1) if after else -1] for gap in own] for place in range(1 + 2 * after)
            ]
        for column in columns:
            by_word = dict(zip(placed, column, strict=True))
            yield [by_word.get(index) for index in range(len(places))]


def _label_of(symbols: list[Symbol], gold: str, task: str) -> Symbol | None:
    """Of a word's labels, the one for this task. Further ones may be those of the punctuation that follows it."""
    if task in SPAN_TASKS:
        fitting = [symbol for symbol in symbols if symbol[0].upper() in ("O", *ENTITY_TYPES) or "-" in symbol[0]]
        fitting = [
            symbol for symbol in fitting if "-" not in symbol[0] or span_task([symbol[0].upper()]) == task
        ] or fitting
    else:
        fitting = [symbol for symbol in symbols if symbol[0].upper() == gold.upper()]
    return next(iter(fitting or symbols), None)


def _runs(sentence: Sentence, record: Record, kinds: _Kinds) -> list[list[re.Match[str]]]:
    """The runs of labels, and of integers, near a copy that are long enough to be its row."""
    text, reach = record.text, 20 * len(sentence.words) + 400
    region = max(record.cut - reach, 0), record.cut + reach
    signature = "".join(map(kinds.__getitem__, _SYMBOL.findall(text, *region)))
    # A row may leave out the punctuation.
    fewest = max(min(sum(map(str.isalnum, listed)) for listed in (sentence.words, *sentence.labels.values())), 1)
    runs = [run.span() for run in re.finditer(f"L{{{fewest},}}|N{{{max(fewest, _FEWEST)},}}", signature)]
    symbols = list(_SYMBOL.finditer(text, *region)) if runs else []
    return [symbols[first:stop] for first, stop in runs]


def _lettered(words: Sequence[str]) -> list[int]:
    """The indexes of the words, or labels, that are not just punctuation."""
    return [index for index, word in enumerate(words) if any(map(str.isalnum, word))]


def _in_rows(
    runs: list[list[re.Match[str]]], record: Record, sentence: Sentence, gold: tuple[str, ...] | None
) -> Iterator[Column]:
    """The runs, or their lines, with as many symbols as the sentence has words, with or without its punctuation."""
    words = list(range(len(sentence.words)))
    takers = {len(own): own for own in (_lettered(gold or sentence.words), _lettered(sentence.words), words)}
    for run in runs:
        lines = [list(line) for _, line in groupby(run, lambda symbol: record.text.rfind("\n", 0, symbol.start()))]
        for row in [run, *lines] if len(lines) > 1 else lines:
            if len(row) in takers and (len(row) >= _FEWEST or any("-" in symbol[0][1:] for symbol in row)):
                by_word = dict(zip(takers[len(row)], row, strict=True))
                yield [(by_word[n][0], record.mark(*by_word[n].span())) if n in by_word else None for n in words]
