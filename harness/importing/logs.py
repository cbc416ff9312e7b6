"""What every harness's log is read into: one task, with a result for each item and epoch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.wording import storable


@dataclass
class Result:
    """What a harness recorded about one item."""

    name: str  # the harness's own id or number for it
    prompt: str = ""  # the question as it was put, perhaps after instructions and examples
    fields: list[str] = field(default_factory=list)  # any other text of the item, such as its choices
    values: dict[int, dict[str, Any]] = field(default_factory=dict)  # by epoch, and then by metric


@dataclass(frozen=True)
class Log:
    """One task of one run. A subject of MMLU is a task."""

    path: Path
    harness: str
    task: str
    run: str  # the same for tasks that were evaluated together
    model: str | None
    results: list[Result]
    metrics: list[str]  # in the harness's order; with a filter, named METRIC,FILTER
    reported: Mapping[str, Any]  # the harness's own scores, by metric, where its summary is at hand

    def __post_init__(self) -> None:
        for name in (self.task, *self.metrics, *([] if self.model is None else [self.model])):
            if not isinstance(name, str) or name != storable(name):
                raise ValueError(f"{name!r:.40} cannot name a task, a metric or a model")
        for result in self.results:
            if not isinstance(result.prompt, str) or not all(type(epoch) is int for epoch in result.values):
                raise ValueError(f"item {result.name} has no text for its prompt, or no whole number for its epoch")


def json_object(text: str | bytes, path: Path, line: int | None = None) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"not JSON ({error}). If the run was cut short, evaluate again."
        raise InputError(path, line, problem) from error
    if not isinstance(value, dict):
        raise InputError(path, line, "not a JSON object. Give the files as the harness wrote them.")
    return value
