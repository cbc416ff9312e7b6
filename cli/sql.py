"""tagleak sql"""

import sys

import click

from ..core.db.queries import run_query
from ..core.db.store import Store
from ..sql import catalog
from .options import by_name, db_option, format_option
from .output import print_rows


@click.command("sql")
@click.argument("query", required=False)
@click.option(
    "--param",
    "-p",
    "values",
    metavar="NAME=VALUE",
    multiple=True,
    callback=by_name,
    help="A value for $NAME in the query.",
)
@format_option
@db_option
def command(store: Store, query: str | None, values: dict[str, str], output_format: str) -> None:
    """Run read-only SQL or a named query.

    QUERY is SQL, the name of a view or a named query, or - for standard input. Without it, the names are listed.

    \b
    Examples:
      tagleak sql leakage
      tagleak sql "SELECT position, level FROM exposure WHERE dataset = 'quiz'"
      tagleak sql evidence -p dataset=quiz --format csv
    """
    if query is None:
        listing = [
            {
                "kind": kind,
                "name": script.name,
                "parameters": " ".join(f"{name}={default or ''}" for name, default in script.parameters.items()),
                "description": script.description,
            }
            for kind, folder in (("view", "views"), ("query", "queries"))
            for script in catalog.scripts(folder)
        ]
        print_rows(listing, output_format)
        return
    table = run_query(store, sys.stdin.read() if query == "-" else query, values)
    names = table.column_names
    columns = [name if name not in names[:index] else f"{name}_{index + 1}" for index, name in enumerate(names)]
    print_rows(table.rename_columns(columns).to_pylist(), output_format, columns)
