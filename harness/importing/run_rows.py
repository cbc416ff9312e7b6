"""A run of a harness as the rows of an experiment."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...core.datasets import Dataset
from ...core.db.store import Store
from ...core.errors import SettingsError
from ...core.identity import digest
from ...core.sentences import ANSWER, Sentence
from ...core.wording import listed
from ..decoding.decoder import Tagged
from ..experiment.results import Evaluation
from ..experiment.scoring import prediction_row
from .credits import usable_metrics
from .logs import is_missing
from .runs import Run
from .storing import store_import

log = logging.getLogger(__name__)

# What a row of predictions holds where no word was tagged.
_UNTAGGED = prediction_row("", 0, ANSWER, (), (), Tagged(()))


def store_run(
    store: Store, run: Run, dataset: Dataset, split: str, sentences: Sequence[Sentence], model: str | None
) -> Evaluation:
    first, main, results = run.logs[0], run.metrics[0], sorted(run.results.items())
    scored = [
        (epoch, position, values)
        for position, result in results
        for epoch, values in result.values.items()
        if not is_missing(values.get(main))
    ]
    if not scored:
        raise SettingsError(f"No result for an item of {dataset.name} has a value for {main}. Choose another --metric.")
    if (count := len({position for _, position, _ in scored})) < len(sentences):
        log.warning(
            "%d of the %d %s items of %s have a result for %s. Only those are scored.",
            count, len(sentences), split, dataset.name, main,
        )  # fmt: skip
    metrics = [name for name in run.metrics if not any(is_missing(values.get(name)) for _, _, values in scored)]
    averaged = [name for name in run.averaged if name in metrics]
    _describe(run, dataset.name, metrics)
    subtasks = run.subtasks if averaged else {}
    epochs = defaultdict(list)
    for epoch, position, values in scored:
        credits = [{"metric": name, "credit": float(values[name])} for name in metrics]
        item = {"position": position, "words": sentences[position].words, "subtask": subtasks.get(position)}
        epochs[epoch].append(_UNTAGGED | item | {"credits": credits})
    content = [(position, result.values) for position, result in results]
    columns: dict[str, Any] = {
        "model": model or first.model,
        "revision": "file-" + digest([content, sorted(subtasks.items())] if averaged else content),
        "task": ANSWER,
        "split": split,
        "metric": main,
        "harness_task": f"{first.harness} {run.name}".strip(),
        "labels": [],
        "checkpoint": first.checkpoint,
    }
    if averaged:
        columns["averaged_metrics"] = averaged
    if run.limited:
        columns["limited"] = True
    return store_import(store, dataset, columns, [epochs[epoch] for epoch in sorted(epochs)], first.path)


def _describe(run: Run, dataset: str, metrics: Sequence[str]) -> None:
    first, (main, *others) = run.logs[0], metrics
    if unusable := sorted({*first.metrics} - {*usable_metrics(first)}):
        log.info("%s: left out, as no mean of a credit for each item: %s.", dataset, listed(unusable, 4))
    if others:
        log.info("%s: the main metric, for the clean score, is %s. --metric or --filter takes another.", dataset, main)
    if main in run.averaged:
        log.info("%s: as in %s, the score is the plain mean of its subtasks.", dataset, first.harness)
