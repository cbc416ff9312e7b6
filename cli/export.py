"""tagleak export"""

import sys
from pathlib import Path

import click

from ..core.db.store import Store
from ..core.errors import SettingsError
from ..core.files import replacing
from ..core.wording import printable
from .options import db_option


@click.command("export")
@click.argument("experiment", default="")
@click.option("--run", default=0, show_default=True, help="The run, from 0.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: standard output]",
)
@db_option
def command(store: Store, experiment: str, run: int, output: Path | None) -> None:
    """Write a tagger's predictions as a CoNLL file.

    Each line has a word, its gold label and its predicted label. EXPERIMENT is the id that eval printed, or its start.
    It may be left out when the database holds only one.

    \b
    Examples:
      tagleak eval --model majority --dataset sample --task pos --limit 30
      tagleak export 791b -o predictions.conll
    """
    from ..harness import export_predictions

    if output and output.resolve() == store.path.resolve():
        raise SettingsError(f"{output} is the database. Choose another name.")
    text = "".join(export_predictions(store, experiment, run))
    if output is None:
        sys.stdout.write(printable(text, keep="\t\n") if sys.stdout.isatty() else text)
    else:
        with replacing(output) as file:
            file.write(text.encode())
