"""tagleak review"""

import sys

import click

from ..core.db.store import Row, Store
from ..core.wording import printable
from ..scanner.readers.blocks import CONTEXT
from ..scanner.reviewing import review_sample, save_verdict
from .options import db_option, format_option
from .output import print_rows


@click.command("review")
@click.option("--label", help="The label whose hits to judge.  [default: all labels together]")
@click.option("--sample", "size", default=100, show_default=True, metavar="N", help="The number of hits to judge.")
@click.option("--seed", default=0, show_default=True, help="Decides which hits are drawn.")
@click.option("--corpus", help="The corpus, if there are several.")
@format_option
@db_option
def command(store: Store, label: str | None, size: int, seed: int, corpus: str | None, output_format: str) -> None:
    """Judge by eye whether hits are linguistic labels.

    A hit is a place where a scan met a string such as NOUN. You answer for each with one key. Each verdict is stored at
    once, so you can stop, and go on later.

    \b
    Example:
      tagleak review --label B-PER --sample 10
    """
    sample = review_sample(store, corpus, label, size, seed)
    index = next((index for index, hit in enumerate(sample) if hit["relevant"] is None), len(sample))
    while index < len(sample) and (key := _ask(sample[index], f"{index + 1}/{len(sample)}")) != "q":
        if key == "b":
            index = max(index - 1, 0)
        else:
            save_verdict(store, sample[index], key == "y")
            index += 1
    shares = store.run("queries/relevant-share")
    print_rows(
        [row for row in shares if row["corpus"] == sample[0]["corpus"] and label in (None, row["label"])], output_format
    )


def _ask(hit: Row, count: str) -> str:
    start = min(hit["start"], CONTEXT)
    before, after = hit["context"][:start], hit["context"][start + len(hit["label"]) :]
    click.secho("\n" + printable(f"{count}  {hit['shard']}, line {hit['line']}"), dim=True, err=True)
    marked = click.style(f"«{hit['label']}»", reverse=True)
    click.echo(printable(before, keep="\t\n") + marked + printable(after, keep="\t\n"), err=True)
    click.secho("A linguistic label here?  y yes, n no, b back, q quit", bold=True, err=True)
    while True:
        try:
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except EOFError:
            return "q"
        if key in ("y", "n", "b", "q"):
            return key
