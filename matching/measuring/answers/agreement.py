"""How far columns of labels, one under each gold word, agree with the gold ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import lgamma, log

from ....core.spans import SPAN_TASKS, is_span_label, to_iob2
from ....core.tagsets import ENTITY_TYPES
from ... import deciding
from ...normalising.labels import canonical

_RENAMED = {"CONJ": "CCONJ"}
_UNLIKELY, _IMPOSSIBLE = log(100), log(1e6)  # the odds against integers that fit the gold labels wholly, and mostly


@dataclass(frozen=True)
class Agreement:
    column: int
    agreement: float | None
    labelled: bool
    is_open: bool = False  # the column fits, but proves nothing alone: it is all `O`, or a few integers


def as_iob2(labels: list[str]) -> list[str]:
    """Labels of any span scheme, or bare entity types. Other labels stay as they are."""
    return list(to_iob2([f"I-{label}" if label in ENTITY_TYPES else label for label in labels]))


def judge(
    columns: Mapping[int, Sequence[str]], compared: Sequence[int], gold: Sequence[str] | None, task: str
) -> Agreement:
    """The column that agrees best. Spans are compared over the words where either label is not `O`."""
    judged = [Agreement(min(columns), None, False)]
    for column, labels in sorted(columns.items()) if gold else ():
        pairs = [(_plain(gold[index]), _plain(labels[index])) for index in compared if gold]
        odds = None
        if pairs and all(found.lstrip("-").isdigit() for _, found in pairs) and not pairs[0][0].isdigit():
            pairs, odds = _mapped(pairs), _odds([own for own, _ in pairs])
        if task in SPAN_TASKS:
            pairs = [pair for pair in pairs if pair not in (("O", "O"), ("O", "_"))]
        agreement = sum(own == found for own, found in pairs) / len(pairs) if pairs else None
        if odds is None:
            judged.append(
                Agreement(column, agreement, (agreement or 0) >= deciding.LABELS, not pairs and "O" in labels)
            )
        elif odds >= (_UNLIKELY if agreement == 1 else _IMPOSSIBLE) and (agreement or 0) >= deciding.LABELS:
            judged.append(Agreement(column, agreement, True))
        elif agreement in (None, 1) and len(set(labels)) < len(labels):
            judged.append(Agreement(column, None, False, True))
    return max(judged, key=lambda v: (v.labelled, v.is_open, -1 if v.agreement is None else v.agreement))


def _plain(label: str) -> str:
    label = label.upper()
    return label[:2] + canonical(label[2:]) if label != "O" and is_span_label(label) else _RENAMED.get(label, label)


def _mapped(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Read integers as the gold labels that they most often stand under, one to one."""
    names: dict[str, str] = {}
    for (own, found), _ in Counter(pairs).most_common():
        if found not in names and own not in names.values():
            names[found] = own
    return [(own, names.get(found, found)) for own, found in pairs]


def _odds(labels: list[str]) -> float:
    """The logarithm of the number of ways to part some words into groups of the sizes that these labels make."""
    sizes = Counter(labels).values()
    return lgamma(len(labels) + 1) - sum(lgamma(count + 1) for count in (*sizes, *Counter(sizes).values()))
