"""tagleak corpus"""

import click

from ..core.db.store import Store
from ..core.wording import LEVEL_WORDS, counted
from ..scanner import corpus_document, list_corpora, prune_corpus, remove_corpus
from .marking import LEGEND, marked, marks_of
from .options import db_option, format_option
from .output import print_rows, say


@click.group("corpus")
def command() -> None:
    """List, prune and remove corpora, or print a document.

    \b
    Example:
      tagleak corpus list
    """


@command.command("list")
@format_option
@db_option
def list_(store: Store, output_format: str) -> None:
    """List the corpora, and how much of each was read.

    \b
    Example:
      tagleak corpus list
    """
    store.require()
    print_rows(list_corpora(store), output_format)


@command.command()
@click.argument("name")
@db_option
def remove(store: Store, name: str) -> None:
    """Forget a corpus and all that was found in it.

    Its files are not touched.

    \b
    Example:
      tagleak corpus remove default
    """
    remove_corpus(store, name)
    say(f"Removed {name}.")


@command.command()
@click.argument("name")
@click.option("--path", "paths", metavar="GLOB", multiple=True, help="Also forget the shards that match.")
@db_option
def prune(store: Store, name: str, paths: tuple[str, ...]) -> None:
    """Forget the shards whose files are gone, as after a move.

    \b
    Example:
      tagleak corpus prune default
    """
    pruned = prune_corpus(store, name, paths)
    say(f"Forgot {counted(len(pruned), 'shard')} of {name}" + (f", such as {pruned[0]}" if pruned else "."))


@command.command()
@click.argument("name")
@click.argument("shard")
@click.argument("line", type=click.IntRange(min=1))
@db_option
def show(store: Store, name: str, shard: str, line: int) -> None:
    """Print a document, with its matches marked.

    NAME is the corpus. SHARD is the path of one of its files, or the end of that path. LINE counts from 1.

    \b
    Example:
      tagleak corpus show default 00.jsonl.zst 14
    """
    document = corpus_document(store, name, shard, line)
    say(f"{document.shard}, line {line}")
    if document.matches:
        rows = [match | {"level": LEVEL_WORDS[match["level"]]} for match in document.matches]
        print_rows(rows, columns=[key for key in rows[0] if key != "marks" and any(r[key] is not None for r in rows)])
        click.echo(LEGEND)
    click.echo()
    click.echo(marked(document.text, [mark for match in document.matches for mark in marks_of(match)]))
