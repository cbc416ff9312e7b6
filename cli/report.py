"""tagleak report"""

from typing import Any

import click

from ..core.db.store import Store
from .options import db_option
from .output import say


@click.command("report")
@click.option("-o", "--output", default="report.html", show_default=True, help="A .html, .md or .json file.")
@click.option("--dataset", "datasets", multiple=True, help="Report on this dataset.  [default: all]")
@click.option("--split", "splits", multiple=True, help="Report on this split.  [default: all]")
@click.option("--corpus", "corpora", multiple=True, help="Report on this corpus.  [default: all]")
@click.option("--model", "models", multiple=True, help="Report on this model.  [default: all]")
@click.option("--export", metavar="DIR", help="Also write a model card, a LaTeX appendix, CSV files, tables and plots.")
@click.option(
    "--plot-format",
    type=click.Choice(["svg", "pdf"]),
    default="svg",
    show_default=True,
    help="The exported plots' format.",
)
@db_option
def command(store: Store, output: str, **options: Any) -> None:
    """Write a report of the leaks and their effect.

    It says what leaked, shows the evidence, and gives each score with and without the leak.

    \b
    Examples:
      tagleak report -o report.html
      tagleak report --dataset quiz --split test --export paper
    """
    from ..reports import write_report

    say(f"Wrote {write_report(store, output, **options)}")
    if options["export"] is not None:
        say(f"Wrote the export into {options['export']}")
