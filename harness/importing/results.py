"""Storing another harness's results on a question benchmark as experiments."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...core.datasets import Dataset, load_sentences, resolve_dataset
from ...core.db.store import Store
from ...core.errors import SettingsError
from ...core.identity import digest
from ...core.sentences import ANSWER, Sentence
from ...core.wording import listed
from ..decoding.decoder import Tagged
from ..experiment.results import Evaluation
from ..experiment.scoring import prediction_row
from .credits import credits_of, usable_metrics
from .finding import read_logs
from .logs import Log, is_missing
from .placing import place_logs
from .runs import Run, gather_runs
from .storing import check_name, store_import

log = logging.getLogger(__name__)

# What a row of predictions holds where no word was tagged.
_UNTAGGED = prediction_row("", 0, ANSWER, (), (), Tagged(()))


def import_results(
    store: Store,
    path: str | Path,
    dataset: str,
    model: str | None = None,
    metric: str | None = None,
    filter: str | None = None,
    split: str | None = None,
) -> list[Evaluation]:
    """Store the results of lm-evaluation-harness, lighteval or Inspect: an experiment for each run on the dataset.

    Args:
        store: The database.
        path: A file of results for single items, or a folder with such files at any depth.
        dataset: A question benchmark's name or path. Results are joined to its items by their content.
        model: The name to store them under; by default the one in the logs. Among several models, the one to take.
        metric: The metric to keep. By default all are kept, and the harness's first is the main one.
        filter: The filter of lm-evaluation-harness to keep, in the same way.
        split: The split that was evaluated. By default, the first of test, dev and train that holds the items.
    """
    logs = _of_model(list(read_logs(Path(path))), model)
    found = resolve_dataset(store, dataset)
    if ANSWER not in found.tasks:
        raise SettingsError(f"{found.name} is no question benchmark. Give --dataset the one that was evaluated.")
    split, placed = place_logs(store, logs, found, split)
    for source, _ in placed:
        check_name(model or source.model, source.path)
    runs = gather_runs(placed, metric, filter)
    sentences = load_sentences(store, found.name, split)
    return [_store(store, run, found, split, sentences, model) for run in runs]


def _of_model(logs: list[Log], model: str | None) -> list[Log]:
    """One name must not cover the results of several models."""
    models = sorted({source.model for source in logs if source.model})
    if model is None or len(models) < 2:
        return logs
    if model not in models:
        raise SettingsError(f"These are of several models. Leave out --model, or name one: {', '.join(models)}.")
    return [source for source in logs if source.model == model]


def _store(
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
    if (count := sum(bool(credits_of(result, main)) for _, result in results)) < len(sentences):
        log.warning(
            "%d of the %d %s items of %s have a result for %s. Only those are scored.",
            count, len(sentences), split, dataset.name, main,
        )  # fmt: skip
    metrics = [name for name in run.metrics if not any(is_missing(values.get(name)) for _, _, values in scored)]
    if others := sorted({*first.metrics} - {*usable_metrics(first)}):
        log.info("Left out of %s, as no mean of a credit for each item: %s.", dataset.name, listed(others, 4))
    if len(metrics) > 1:
        log.info("The main metric, which tagleak effect uses, is %s. Choose another with --metric or --filter.", main)
    averaged = [name for name in run.averaged if name in metrics]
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
    }
    if averaged:
        columns["averaged_metrics"] = averaged
        log.info("As in %s, the score of %s is the plain mean of its subtasks.", first.harness, dataset.name)
    return store_import(store, dataset, columns, [epochs[epoch] for epoch in sorted(epochs)], first.path)
