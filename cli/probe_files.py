"""tagleak probe suites and cache: the files that probes use."""

from pathlib import Path

import click

from .options import debug_option, format_option
from .output import print_rows
from .probe_options import cache_option


@click.command()
@click.argument("suite", required=False, metavar="[NAME|FILE]")
@click.option("--prompts", is_flag=True, help="Print the suite's prompts and parses, and not its file.")
@format_option
@debug_option
def suites(suite: str | None, prompts: bool, output_format: str) -> None:
    """List the suites, print one to copy, or check a file.

    \b
    Examples:
      tagleak probe suites
      tagleak probe suites mask-npz --prompts
    """
    from ..probes.suites.suite import builtin_suites, load_suite

    builtin = builtin_suites()
    if prompts and suite is None:
        raise click.UsageError("--prompts needs a suite's name or file.")
    if suite is not None and prompts:
        listed = load_suite(suite).prompts().items()
        print_rows([{"position": n, "prompt": p.text, "parses": p.parse_text} for n, p in listed], output_format)
    elif suite in builtin:
        click.echo(builtin[suite], nl=False)
    else:
        print_rows([load_suite(name).summary() for name in ([suite] if suite else builtin)], output_format)


@click.command()
@click.option("--clear", is_flag=True, help="Delete the vectors. Trained probes are in the database, and stay.")
@cache_option
@format_option
@debug_option
def cache(clear: bool, cache: Path | None, output_format: str) -> None:
    """Show or clear the cache of word vectors.

    \b
    Example:
      tagleak probe cache
    """
    from ..probes.training.cache import VectorCache

    vectors = VectorCache(cache)
    if clear:
        vectors.clear()
    sizes = [path.stat().st_size for path in vectors.files()]
    print_rows([{"folder": str(vectors.folder), "files": len(sizes), "bytes": sum(sizes)}], output_format)
