"""How Inspect makes one value for an item from its epochs: by the reducers that the log names."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import comb
from statistics import fmean, median, mode
from typing import Any

from .base import Result, is_missing

# Each takes an item's values, and the number at the end of a name such as pass_at_4.
_REDUCERS: dict[str, Callable[[list[float], int], float | None]] = {
    "mean": lambda values, _: fmean(values),
    "median": lambda values, _: median(values),
    "mode": lambda values, _: mode(values),
    "majority": lambda values, _: mode(values) if 2 * max(Counter(values).values()) > len(values) else None,
    "max": lambda values, _: max(values),
    "min": lambda values, _: min(values),
    "at_least": lambda values, k: _right(values) >= k,
    "pass_at": lambda values, k: 1 - _all_among(len(values) - _right(values), values, k) if len(values) >= k else None,
    "pass_k": lambda values, k: _all_among(_right(values), values, k) if len(values) >= k else None,
}

Reductions = Mapping[str, Mapping[str, dict[str, Any]]]  # by reducer, then by item, then by metric


def metric_name(metric: str, reducer: str | None) -> str:
    """A reducer is named as lm-eval names a filter. The mean goes without saying."""
    return metric if reducer in (None, "mean") else f"{metric},{reducer}"


def reduce_epochs(results: Sequence[Result], reducers: Sequence[str], logged: Reductions) -> None:
    """Replace each result's epochs by one, unless the mean over epochs of their scores is Inspect's score already."""
    scored = set(map(_scored, results))
    if not reducers or (list(reducers) == ["mean"] and len(scored - {frozenset()}) <= 1):
        return
    for result in results:
        reduced = {
            # The log's own values are the only source for a reducer that the user wrote, or gave a threshold.
            reducer: logged[reducer].get(result.name, {}) if reducer in logged else _reduced(result, reducer)
            for reducer in reducers
        }
        result.values = {
            0: {metric_name(name, reducer): value for reducer in reducers for name, value in reduced[reducer].items()}
        }


def _scored(result: Result) -> frozenset[tuple[int, str]]:
    """The epochs and metrics that an item has a value for."""
    named = ((epoch, name, value) for epoch, values in result.values.items() for name, value in values.items())
    return frozenset((epoch, name) for epoch, name, value in named if not is_missing(value))


def _reduced(result: Result, reducer: str) -> dict[str, Any]:
    kind, k = re.fullmatch(r"(.*?)(?:_(\d+))?", reducer).groups("1")  # type: ignore[union-attr]
    if kind not in _REDUCERS:
        raise ValueError(f"it lacks the values of its own reducer {reducer}, as a run does that has not ended")
    by_metric: dict[str, list[Any]] = {}
    for _, values in sorted(result.values.items()):
        for name, value in values.items():
            if not is_missing(value):
                by_metric.setdefault(name, []).append(value)
    return {
        name: _REDUCERS[kind](values, int(k))
        for name, values in by_metric.items()
        if all(isinstance(value, int | float) for value in values)
    }


def _right(values: list[float]) -> int:
    return sum(value >= 1 for value in values)


def _all_among(count: int, values: list[float], k: int) -> float:
    """The chance that k of the values, drawn without replacement, are all among a given `count` of them."""
    return comb(count, k) / comb(len(values), k)
