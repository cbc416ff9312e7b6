"""tagleak score"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..core.db.store import Store
from ..core.errors import SettingsError
from .options import db_option, format_option, together
from .output import print_rows

metric_options = together(
    click.option(
        "--metric", help="The harness's metric, such as acc_norm, wherever there is one.  [default: the first]"
    ),
    click.option(
        "--filter", help="The lm-eval filter, such as strict-match, or Inspect's reducer.  [default: the first]"
    ),
)


@click.command("score")
@click.argument("file", metavar="RESULTS", type=click.Path(exists=True, path_type=Path))
@click.option("--dataset", help="The dataset to store the results on: a name or a path.  [default: each benchmark's]")
@click.option("--model", help="The name to store them under.  [default: the one in a harness's logs]")
@metric_options
@click.option("--task", help="For a CoNLL file: pos, chunk or ner.  [default: the task whose labels the file uses]")
@click.option("--split", help="The split that was evaluated.  [default: test, or the one with a harness's items]")
@db_option
@format_option
def command(
    store: Store,
    file: Path,
    dataset: str | None,
    model: str | None,
    metric: str | None,
    filter: str | None,
    task: str | None,
    split: str | None,
    output_format: str,
) -> None:
    """Import a harness's results, or score a CoNLL file.

    RESULTS is a file or a run's folder from lm-evaluation-harness (--log_samples), lighteval (--save-details) or
    Inspect. Each result is joined to an item by its question and choices. A benchmark that no dataset holds is added
    from the logs.

    Or it is a tagger's CoNLL file with words first, and the gold and the predicted label last, which is scored as
    conlleval does. With --dataset and --model it is stored as an experiment, and then it needs no gold column.

    \b
    Examples:
      tagleak score made-up-results
      tagleak score made-up-results --dataset quiz
    """
    from ..harness import import_predictions, import_results, score_file
    from ..harness.importing.logs import holds_results
    from ..harness.importing.results import PartlyImportedError

    if holds_results(file):
        if task not in (None, "answer"):
            raise SettingsError("--task is for a CoNLL file. To take one benchmark of a run, give --dataset.")
        try:
            evaluations = import_results(store, file, dataset, model, metric, filter, split)
        except PartlyImportedError as error:
            _print_scores(error.imported, output_format)
            raise
        _print_scores(evaluations, output_format)
        if not evaluations:
            raise click.exceptions.Exit(1)
    elif metric or filter:
        raise SettingsError(f"--metric and --filter are for a harness's results, and {file} holds none.")
    elif dataset is not None and model is not None:
        print_rows(import_predictions(store, file, dataset, model, task, split or "test").rows(), output_format)
    elif any(option is not None for option in (dataset, model, task, split)):
        raise SettingsError("To store the predictions, give both --dataset and --model. To only score, give neither.")
    else:
        print_rows([vars(score) for score in score_file(file)], output_format)


def _print_scores(evaluations: Sequence[Any], output_format: str) -> None:
    rows = [row | {"items": one.details["sentences"] // row["runs"]} for one in evaluations for row in one.rows()]
    shown = "model dataset split items metric mean se runs experiment".split()
    print_rows(rows, output_format, shown if output_format == "table" else ())
