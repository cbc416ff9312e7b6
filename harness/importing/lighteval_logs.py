"""lighteval with --save-details: details/MODEL/TIME/details_TASK_TIME.parquet, and results/MODEL/results_TIME.json."""

import re
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from ...core.arrow_values import python_rows
from ...core.errors import InputError
from ...core.files import read_text
from ...core.nested import strings
from .logs import Log, Result, json_object

_NAME = re.compile(r"(?:details_)?(.*?)(?:_(\d{4}-\d\d-\d\dT[\d.-]*\d))?\.parquet", re.IGNORECASE)


def read_lighteval(path: Path) -> Log:
    task, time = _NAME.fullmatch(path.name).groups("")  # type: ignore[union-attr]
    with pq.ParquetFile(path) as file:
        if not {"doc", "metric"} <= set(file.schema_arrow.names):
            problem = "has no columns `doc` and `metric`. Give the details that a current lighteval saves."
            raise InputError(path, None, problem)
        rows = python_rows(file.read(["doc", "metric"]))
    results = [
        Result(str(row["doc"].get("id") or number), row["doc"]["query"], _fields(row["doc"]), {0: row["metric"] or {}})
        for number, row in enumerate(rows)
    ]
    model, reported = _summary(path.absolute(), task, time)
    metrics = list(results[0].values[0]) if results else []
    return Log(path, "lighteval", task, f"{path.parent} {time}", model, results, metrics, reported)


def _fields(doc: dict[str, Any]) -> list[str]:
    choices = list(strings(doc.get("choices")))
    # WinoGrande's sentence is cut at its blank: each of two choices fills it with a few words, and then goes on.
    words = choices[0].split() if len(choices) == 2 else []
    whole = [f"{doc['query']} _ {' '.join(words[filling:])}" for filling in range(1, min(len(words), 5))]
    return [*choices, *whole, *strings(doc.get("specific"))]


def _summary(details: Path, task: str, time: str) -> tuple[str | None, dict[str, Any]]:
    """The model and its scores. The summary is beside the details, or in a folder like theirs under `results`."""
    top = next((folder for folder in details.parents if folder.name == "details"), None)
    model = details.parent.parent.relative_to(top) if top in details.parents[2:] and top else None
    for folder in [details.parent, *([top.with_name("results") / model] if top and model else [])]:
        if (path := folder / f"results_{time}.json").exists():
            summary = json_object(read_text(path), path)
            return summary["config_general"]["model_name"], summary["results"].get(task, {})
    return model.as_posix() if model else None, {}
