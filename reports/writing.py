"""Writing the report, and its tables, plots and appendix on their own."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from ..core.arguments import several
from ..core.db.store import Store
from ..core.errors import SettingsError
from ..core.files import replacing
from ..core.outputs import OutputFolder
from ..core.wording import csv_text
from .appendix import appendix_files
from .blocks import Block, Plot, Table
from .document import Report, build
from .figures import rendered
from .html import to_html
from .json import to_json
from .latex import to_latex
from .markdown import to_markdown, unfolded
from .model_card import model_card
from .sections.experiment_tables import grouped
from .sections.levels import totals
from .selection import Selection

_MOST_ENTRIES = {".html": 4000, ".md": 5, ".json": 300}
Names = str | Iterable[str]
AnyBlock = TypeVar("AnyBlock", bound=Block)


def write_report(
    store: Store,
    path: str | Path,
    export: str | Path | None = None,
    plot_format: Literal["svg", "pdf"] = "svg",
    datasets: Names = (),
    splits: Names = (),
    corpora: Names = (),
    models: Names = (),
    experiments: Names = (),
) -> Path:
    """Write a report, and give its path.

    Args:
        store: The database.
        path: The file to write. Its name ends in .html, .md or .json.
        export: A folder for the model card, the LaTeX appendix, the counts and exposed ids as CSV, and each table and
            plot.
        plot_format: The format of the plots in that folder.
        datasets: Report on this dataset, or these, alone. By default on all.
        splits: The same for splits.
        corpora: The same for corpora.
        models: The same for models.
        experiments: The same for experiments, by their ids.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _MOST_ENTRIES:
        raise SettingsError(f"Cannot tell the format of {path.name}. End the name in .html, .md or .json.")
    store.require()
    chosen = {"dataset": datasets, "split": splits, "corpus": corpora, "model": models, "experiment": experiments}
    selection = Selection(store, {column: several(names) for column, names in chosen.items()})
    seen: Counter[tuple[type, str]] = Counter()
    with selection.snapshot():
        report = build(selection, _MOST_ENTRIES[suffix])
        exposed = [_unique(table, seen) for table in _exposed_ids(selection)] if export is not None else []
    sections = [replace(one, blocks=[_unique(block, seen) for block in one.blocks]) for one in report.sections]
    report = replace(report, sections=sections)
    if export is not None:
        OutputFolder(export, "report --export").replace_with(_exported(report, exposed, plot_format))
    if suffix == ".md":
        plots = path.with_name(f"{path.stem}_plots")
        shown = (block for section in report.sections for block in unfolded(section.blocks))
        OutputFolder(plots, "report").replace_with(_plots(shown, "svg"))
        text = to_markdown(report, plots.name)
    else:
        text = to_html(report) if suffix == ".html" else to_json(report)
    with replacing(path) as file:
        file.write(text.encode())
    return path


def _exported(report: Report, exposed: list[Table], plot_format: str) -> dict[str, bytes]:
    texts = {}
    tables = [block for block in report.blocks() if isinstance(block, Table)]
    for table in tables + ([report.suite.table()] if report.suite else []):
        texts[f"{table.file_name}.tex"] = to_latex(table)
    for table in exposed + ([report.suite.data()] if report.suite else []):
        texts[f"{table.file_name}.csv"] = _to_csv(table)
    texts |= appendix_files(report)
    if card := model_card(report):
        texts["model-card.md"] = card
    return _plots(report.blocks(), plot_format) | {name: text.encode() for name, text in texts.items()}


def _exposed_ids(store: Store) -> list[Table]:
    """A table for each dataset, with no rows where nothing was found."""
    columns = ["dataset", "split", "position", "id", "file", "row", "corpus", "task", "level", "documents"]
    found = {rows[0]["dataset"]: rows for rows in grouped(store.run("reads/exposed_ids"), "dataset")}
    return [
        Table(f"exposed-{name}", "", columns, [[row[column] for column in columns] for row in found.get(name, [])])
        for name in sorted({row["dataset"] for row in totals(store)})
    ]


def _to_csv(table: Table) -> str:
    text = io.StringIO()
    rows = ([csv_text(cell) if isinstance(cell, str) else cell for cell in row] for row in [table.columns, *table.rows])
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _plots(blocks: Iterable[Block], plot_format: str) -> dict[str, bytes]:
    plots = (block for block in blocks if isinstance(block, Plot))
    return {f"{plot.file_name}.{plot_format}": rendered(plot, plot_format) for plot in plots}


def _unique(block: AnyBlock, seen: Counter[tuple[type, str]]) -> AnyBlock:
    """Two names may give one file name."""
    if not isinstance(block, Table | Plot):
        return block
    seen[key := (type(block), block.file_name.lower())] += 1
    return block if seen[key] == 1 else replace(block, id=f"{block.file_name}.{seen[key]}")
