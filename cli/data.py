"""tagleak data"""

from typing import Any

import click

from ..core.datasets import DatasetSettings, add_datasets, fetch_dataset, remove_dataset
from ..core.datasets.fetching import DEFAULT_RELEASE
from ..core.db.store import Store
from ..core.sentences import SPLITS
from ..core.tagsets import read_tagset
from .options import db_option, format_option
from .output import print_rows, say


def _column(value: str) -> int | str:
    return int(value) if value.lstrip("-").isdecimal() else value


def _by_task(_ctx: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write the task, '=' and the value, as in ner=4.")
    return dict(pair.split("=", 1) for pair in pairs)


def _print_splits(store: Store, names: list[str] | None, output_format: str) -> None:
    rows = [row for row in store.run("queries/datasets") if names is None or row["dataset"] in names]
    print_rows(rows, output_format, ["dataset", "split", "tasks", "sentences", "words", "documents"])


@click.group("data")
def command() -> None:
    """Add, fetch, list and remove datasets.

    \b
    Example:
      tagleak data add quiz
    """


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option("--name", help="The dataset's name.  [default: its folder's]")
@click.option("--split", type=click.Choice(SPLITS), help="The files' split.  [default: from their names]")
@click.option("--word-column", metavar="N", help="The words' column, from 1, or their field.")
@click.option("--label-column", metavar="TASK=N", multiple=True, callback=_by_task, help="A task's column or field.")
@click.option(
    "--label-names", metavar="TASK=FILE", multiple=True, callback=_by_task, help="Names for integer labels, one a line."
)
@click.option("--text-field", help="Read this field of JSON lines, Parquet or CSV as text with no labels.")
@click.option("--question-field", metavar="FIELD", help="The field of each item's question.")
@click.option(
    "--choices-field",
    "choices_fields",
    metavar="FIELD",
    multiple=True,
    help="The field that lists the choices. Repeat it where each choice has a field.",
)
@click.option("--answer-field", metavar="FIELD", help="The field of the key, short answer or solution.")
@click.option("--context-field", metavar="FIELD", help="The field of a passage that the question is about.")
@click.option("--subject-field", metavar="FIELD", help="The field of the subject, by which scores are grouped.")
@click.option("--encoding", default="utf-8-sig", help="The files' encoding.  [default: utf-8]")
@format_option
@db_option
def add(
    store: Store,
    paths: tuple[str, ...],
    word_column: str | None,
    label_column: dict[str, str],
    label_names: dict[str, str],
    output_format: str,
    **others: Any,
) -> None:
    """Add a benchmark from a folder or from files.

    It may be a question benchmark or a tagging dataset. Its format and fields are recognised, and the options are for
    files where that fails. Scan again afterwards, to search for it.

    \b
    Examples:
      tagleak data add quiz sample
      tagleak data add quiz --name exam --question-field question --answer-field answer
    """
    settings = DatasetSettings(
        word_column=_column(word_column) if word_column else None,
        label_columns={task: _column(column) for task, column in label_column.items()},
        label_names={task: read_tagset(path) for task, path in label_names.items()},
        **others,
    )
    _print_splits(store, [dataset.name for dataset in add_datasets(store, paths, settings)], output_format)


@command.command()
@click.argument("name")
@click.option("--release", default=DEFAULT_RELEASE, show_default=True, help="The UD release.")
@format_option
@db_option
def fetch(store: Store, name: str, release: str, output_format: str) -> None:
    """Download and add a Universal Dependencies treebank.

    \b
    Example:
      tagleak data fetch UD_English-EWT --release 2.10
    """
    _print_splits(store, [fetch_dataset(store, name, release).name], output_format)


@command.command("list")
@format_option
@db_option
def list_(store: Store, output_format: str) -> None:
    """List the datasets and their splits.

    \b
    Example:
      tagleak data list --format csv
    """
    _print_splits(store, None, output_format)


@command.command()
@click.argument("name")
@db_option
def remove(store: Store, name: str) -> None:
    """Remove a dataset and its matches.

    Its files are not touched. Its experiments are hidden until you add the same content again.

    \b
    Example:
      tagleak data remove quiz
    """
    remove_dataset(store, name)
    say(f"Removed {name}.")
