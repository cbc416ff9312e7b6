"""lm-evaluation-harness with --log_samples: samples_TASK_TIME.jsonl, beside results_TIME.json."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.files import read_text
from ...core.nested import strings
from .logs import Log, Result, json_object

_NAME = re.compile(r"(?:samples_)?(.*?)(?:_(\d{4}-\d\d-\d\dT[\d.-]*\d))?(?:\.jsonl?(?:\.\w+)?)?")


def read_lm_eval(path: Path) -> Log:
    """A line is one item under one filter. Only the summary names the model."""
    task, time = _NAME.fullmatch(path.name).groups("")  # type: ignore[union-attr]
    summary = _summary(path, task, time)
    reported = {name.removesuffix(",none"): score for name, score in summary.get("results", {}).get(task, {}).items()}
    filters = [one["name"] for one in summary.get("configs", {}).get(task, {}).get("filter_list", ())]
    results: dict[str, Result] = {}
    lines_of: Counter[str] = Counter()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        sample = json_object(line, path, number)
        if "doc" not in sample:
            raise InputError(path, number, "has no `doc`. Give a samples file that lm_eval --log_samples wrote.")
        name, fields = str(sample.get("doc_id", f"on line {number}")), list(strings(sample["doc"]))
        key = repr((name, sorted(fields)))  # files that were put together repeat their numbers
        result = results.setdefault(key, Result(name, fields=fields, values={0: {}}))
        # Early versions name neither the filter nor the metrics, and write the filters one after another.
        applied = sample.get("filter") or (filters[lines_of[key] % len(filters)] if filters else "none")
        lines_of[key] += 1
        numbers = [field for field in sample if isinstance(sample[field], int | float)]
        for metric in sample.get("metrics") or [field for field in numbers if field not in ("doc_id", "target")]:
            value, named = sample.get(metric), f"{metric},{applied}".removesuffix(",none")
            if repr(result.values[0].setdefault(named, value)) != repr(value):
                raise InputError(path, number, f"item {name} has a second {named}. Keep each run in a file of its own.")
    if not results:
        raise InputError(path, None, "is empty. Evaluate its task again, or remove the file.")
    found = list(dict.fromkeys(metric for result in results.values() for metric in result.values[0]))
    # Without the summary, the order of filters must not depend on the order of the lines.
    found.sort(key=lambda metric: (not metric.endswith(",strict-match"), metric.partition(",")[2]))
    metrics = list(dict.fromkeys([*(metric for metric in reported if metric in found), *found]))
    return Log(path, "lm-eval", task, f"{path.parent} {time}", _model(summary), [*results.values()], metrics, reported)


def _summary(samples: Path, task: str, time: str) -> dict[str, Any]:
    """The summary of the same time. `--output_path NAME.json` gives it another name than `results`."""
    for path in sorted(samples.parent.glob(f"*_{time}.json" if time else "results*.json")):
        if task in (summary := json_object(read_text(path), path)).get("results", ()):
            return summary
    return {}


def _model(summary: dict[str, Any]) -> str | None:
    config = summary.get("config", {})
    arguments = config.get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.partition("=")[::2] for pair in arguments.split(","))
    return summary.get("model_name") or arguments.get("pretrained") or arguments.get("model")
