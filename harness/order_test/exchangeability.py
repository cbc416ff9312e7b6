"""Signs that items are in no random order, so that a model may prefer it without ever having seen it."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ...core.sentences import Sentence

Order = NDArray[np.int64]
Likeness = Callable[[Order], float]  # of the neighbours in an order

_SHUFFLES = 999  # so each sign is seen by chance in one random order of a thousand


def signs_of_order(sentences: Sequence[Sentence]) -> list[str]:
    """The ways in which neighbours are more alike than in every one of many shuffles."""
    items = [sentence.as_item() for sentence in sentences]
    passages = [item.context or sentence.document for item, sentence in zip(items, sentences, strict=True)]
    signs = {
        "come from the same passage": _sharing([passage] for passage in passages),
        "have the same subject or file": _sharing([item.subject, item.file] for item in items),
        "have the same answer": _sharing([item.key, *item.short_answers] for item in items),
        "share words": _sharing(re.findall(r"\w+", item.question.lower()) for item in items),
        "are of similar length": _closeness([len(item.question) for item in items]),
        "are close in the alphabet": _closeness([item.question[:20].lower() for item in items]),
    }
    return [sign for sign, likeness in signs.items() if _beats_shuffles(likeness, len(items))]


def _beats_shuffles(likeness: Likeness, size: int) -> bool:
    published, draw = likeness(np.arange(size)), np.random.default_rng(0)
    return all(likeness(draw.permutation(size)) < published - 1e-6 for _ in range(_SHUFFLES))


def _sharing(features: Iterable[Iterable[Hashable]]) -> Likeness:
    """The features that neighbours share, of which the rare ones count most."""
    from scipy.sparse import csr_array

    numbers: dict[Hashable, int] = {}
    rows = [{numbers.setdefault(feature, len(numbers)) for feature in row} for row in features]
    columns = [column for row in rows for column in row]
    rarity = np.log(len(rows) / np.bincount(columns, minlength=1).clip(1))
    matrix = csr_array((rarity[columns], columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(rarity)))
    return lambda order: matrix[order[1:]].multiply(matrix[order[:-1]]).sum()


def _closeness(values: Sequence[int] | Sequence[str]) -> Likeness:
    ranks = np.unique(values, return_inverse=True)[1]
    return lambda order: -np.abs(np.diff(ranks[order])).sum()
