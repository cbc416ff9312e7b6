"""A label for each word: beside each word, or as a row of labels before or after the sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from ...sentences import Sentence
from ...spans import SPAN_TASKS, is_span_label
from ...tagsets import ENTITY_TYPES, POS_TAGS, span_task
from ..documents import Span
from ..types import is_type
from .agreement import as_iob2, judge
from .layout import Layout
from .records import Answer, Record

# A label such as `B-PER`, an integer, an escape or a word. Each starts with a class, by which `re` passes it over.
_TOKEN = re.compile(
    r"[BIESLUbieslu]-(?:(?<![^\W_]..)|(?<=\\[nt]..))[A-Za-z]+(?:[-_.][a-z]+|_[A-Z]{2,}(?!-))*"
    r"|-\d+|\d\d*|\\[nt]|[^\W_][^\W_]*\$?"
)
_REMEMBERED = 20_000
_FEWEST = 3  # labels in a row

Token = tuple[str, Span]
Column = list[Token | None]


class _Kinds(dict[str, str]):
    """`L` for a label, `N` for an integer and a space for any other token, remembered."""

    def __init__(self, labels: frozenset[str]) -> None:
        self._known = frozenset(label.upper() for label in (*labels, *POS_TAGS, *ENTITY_TYPES, "O"))

    def __missing__(self, token: str) -> str:
        is_span = is_span_label(token[:2].upper() + token[2:]) and (token[2:].isupper() or is_type(token[2:]))
        kind = "N" if token.lstrip("-").isdigit() else "L" if is_span or token.upper() in self._known else " "
        if len(self) < _REMEMBERED:
            self[token] = kind
        return kind


_kinds = lru_cache(maxsize=64)(_Kinds)


def read_word_labels(
    sentence: Sentence, tasks: list[str], record: Record, layout: Layout, labels: frozenset[str]
) -> dict[str, Answer]:
    """The answer to each task that has one."""
    kinds, text = _kinds(labels), record.copy.document.text
    gaps, runs = _tokens_in(layout.gaps, text), _runs(sentence, record, kinds)
    answers = {}
    for task in tasks if gaps or runs else ():
        gold = sentence.labels.get(task)
        columns = [*_beside_words(gaps, layout.places, gold, task, kinds), *_in_rows(runs, record, sentence, gold)]
        if answer := _best(columns, layout.places, gold, task):
            answers[task] = answer
    return answers


def _tokens_in(gaps: list[Span], text: str) -> list[list[Token]]:
    """The tokens of each gap, if any stands between two words."""
    if not any(_TOKEN.search(text, start, end) for start, end in gaps[1:-1] if text[start:end] != " "):
        return []
    return [[(token[0], token.span()) for token in _TOKEN.finditer(text, *gap)] for gap in gaps]


def _best(columns: list[Column], places: list[Span | None], gold: tuple[str, ...] | None, task: str) -> Answer | None:
    answers = []
    for column in columns:
        found = as_iob2([token[0].upper() if token else "_" for token in column])
        compared = [index for index, token in enumerate(column) if token or places[index]]
        verdict = judge({0: found}, compared, gold, task)
        is_numbering = all(label in ("_", "O") or label.isdigit() for label in found) and "O" not in found
        if verdict.labelled or verdict.is_open or not is_numbering:
            is_this_task = task not in SPAN_TASKS or any(map(is_span_label, found))
            agreement = verdict.agreement if is_this_task or verdict.labelled else None
            answers.append(
                Answer(task, verdict.labelled, agreement, [token[1] for token in column if token], verdict.is_open)
            )
    return max(answers, key=lambda a: (a.labelled, a.is_open, a.agreement is not None, a.agreement), default=None)


def _beside_words(
    gaps: list[list[Token]], places: list[Span | None], gold: tuple[str, ...] | None, task: str, kinds: _Kinds
) -> Iterator[Column]:
    """The labels after each word, and those before each. Likewise the first and the last integers."""
    if not gaps:
        return
    placed = [index for index, place in enumerate(places) if place]
    labels = [[token for token in gap if kinds[token[0]] == "L"] for gap in gaps]
    if 2 * sum(any(token[0][0].isupper() for token in gap) for gap in labels) > len(placed):
        labels = [[token for token in gap if token[0][0].isupper()] for gap in labels]  # the others are lemmas
    numbers = [[token for token in gap if kinds[token[0]] == "N"] for gap in gaps]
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


def _label_of(tokens: list[Token], gold: str, task: str) -> Token | None:
    """Of a word's labels, the one for this task. Further ones may be those of the punctuation that follows it."""
    if task in SPAN_TASKS:
        fitting = [token for token in tokens if token[0].upper() in ("O", *ENTITY_TYPES) or "-" in token[0]]
        fitting = [
            token for token in fitting if "-" not in token[0] or span_task([token[0].upper()]) == task
        ] or fitting
    else:
        fitting = [token for token in tokens if token[0].upper() == gold.upper()]
    return next(iter(fitting or tokens), None)


def _runs(sentence: Sentence, record: Record, kinds: _Kinds) -> list[list[re.Match[str]]]:
    """The runs of labels, and of integers, near a copy that are long enough to be its row."""
    text, reach = record.text, 20 * len(sentence.words) + 400
    region = max(record.cut - reach, 0), record.cut + reach
    signature = "".join(map(kinds.__getitem__, _TOKEN.findall(text, *region)))
    # A row may leave out the punctuation.
    fewest = max(min(sum(map(str.isalnum, listed)) for listed in (sentence.words, *sentence.labels.values())), 1)
    runs = [run.span() for run in re.finditer(f"L{{{fewest},}}|N{{{max(fewest, _FEWEST)},}}", signature)]
    tokens = list(_TOKEN.finditer(text, *region)) if runs else []
    return [tokens[first:stop] for first, stop in runs]


def _lettered(words: Sequence[str]) -> list[int]:
    """The indexes of the words, or labels, that are not just punctuation."""
    return [index for index, word in enumerate(words) if any(map(str.isalnum, word))]


def _in_rows(
    runs: list[list[re.Match[str]]], record: Record, sentence: Sentence, gold: tuple[str, ...] | None
) -> Iterator[Column]:
    """The runs, or their lines, with as many tokens as the sentence has words, with or without its punctuation."""
    words = list(range(len(sentence.words)))
    takers = {len(own): own for own in (_lettered(gold or sentence.words), _lettered(sentence.words), words)}
    for run in runs:
        lines = [list(line) for _, line in groupby(run, lambda token: record.text.rfind("\n", 0, token.start()))]
        for row in [run, *lines] if len(lines) > 1 else lines:
            if len(row) in takers and (len(row) >= _FEWEST or any("-" in token[0][1:] for token in row)):
                by_word = dict(zip(takers[len(row)], row, strict=True))
                yield [(by_word[n][0], record.mark(*by_word[n].span())) if n in by_word else None for n in words]
