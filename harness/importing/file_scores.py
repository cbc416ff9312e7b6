"""Scoring a prediction file on its own, as conlleval does."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.spans import is_span_label
from ..experiment.scoring import compare
from .conll import read_rows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelScore:
    """The first of a file's scores is for `all` labels, and alone has an accuracy. Counts are of spans, if any."""

    label: str
    accuracy: float | None
    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int
    correct: int


def score_file(path: str | Path) -> list[LabelScore]:
    """Score the last column against the one before it: by spans if the gold labels are BIO, else by words.

    Args:
        path: A CoNLL file, with a word on each line and the gold and the predicted label last.
    """
    sentences = read_rows(Path(path), least_columns=3)
    rows = [row for sentence in sentences for row in sentence]
    by_spans = 2 * sum(is_span_label(row.fields[-2]) or row.fields[-2] in ("B", "I") for row in rows) > len(rows)
    for row in rows if by_spans else ():
        for label in (row.fields[-2], row.predicted):
            if label not in (None, "B", "I") and not is_span_label(label or ""):
                raise InputError(
                    path, row.line, f"{label!r} is not a BIO label. The last two columns are gold and predicted."
                )
    if not {row.fields[-2] for row in rows} & {row.fields[-1] for row in rows}:
        log.warning("The last two columns of %s share no label. They should be the gold and the predicted one.", path)

    compared = [compare([row.fields[-2] for row in one], [row.predicted for row in one], by_spans) for one in sentences]
    gold, found, correct = (
        Counter(item for one in compared for item in getattr(one, side))
        for side in ("gold_items", "predicted_items", "correct_items")
    )
    accuracy = 100 * sum(one.correct_words for one in compared) / len(rows)
    return [
        _score("all", accuracy, gold.total(), found.total(), correct.total()),
        *(_score(label, None, gold[label], found[label], correct[label]) for label in sorted(gold | found)),
    ]


def _score(label: str, accuracy: float | None, gold: int, found: int, correct: int) -> LabelScore:
    precision, recall = 100 * correct / max(found, 1), 100 * correct / max(gold, 1)
    return LabelScore(label, accuracy, precision, recall, 200 * correct / max(gold + found, 1), gold, found, correct)
