"""How often each label occurs, and in which subsets."""

from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from ...core.db.store import Row, Store
from ..blocks import Block, Heading, Plot, Section, Table, Text
from . import coverage
from .experiment_tables import grouped
from .naming import without_middle

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PLOTTED, _MOST_LISTED, _MOST_SUBSETS = 30, 300, 20
_COUNTS = ("occurrences", "whole_word", "tab_delimited")
_NAMES = ("any substring", "whole word", "tab-delimited")


def section(store: Store) -> Section | None:
    frequencies = store.run("queries/label-frequency")
    if not any(row["occurrences"] or row["tab_delimited"] for row in frequencies):
        return None
    subsets, read = store.run("reads/subset_totals"), coverage.corpora(store)
    blocks: list[Block] = [
        Text("Counts are exact and case-sensitive. A label between two tabs is most likely in a column file.", "note")
    ]
    corpora = {rows[0]["corpus"]: rows for rows in grouped(frequencies, "corpus")}
    for corpus, rows in corpora.items():
        if len(corpora) > 1:
            blocks.append(Heading(f"Corpus {corpus}", folded=True))
        if counted := read[corpus]["counted"]:
            blocks.append(Text(counted, "note"))
        if not all(row["complete"] for row in rows):
            blocks.append(Text("Not every shard was searched to its end, so these counts are lower bounds.", "caution"))
        seen = {row["label"]: row for row in sorted(rows, key=_frequency, reverse=True) if _frequency(row)}
        if plotted := list(seen.values())[:_MOST_PLOTTED]:
            caption = f"The most frequent labels in the corpus {corpus}."
            blocks.append(Plot(f"labels-{corpus}", caption, partial(_draw, "label", plotted, True)))
        get = itemgetter("tagset", "label", *_COUNTS, "tab_delimited_percent", "documents")
        columns = ["tagset", "label", *_NAMES, "% tab-delimited", "documents"]
        caption = f"Label counts in the corpus {corpus} ({min(len(rows), _MOST_LISTED)} of {len(rows)} labels)."
        blocks.append(Table(f"labels-{corpus}", caption, columns, list(map(get, rows[:_MOST_LISTED])), folded=True))
        own = [row for row in subsets if row["corpus"] == corpus][:_MOST_SUBSETS]
        if any(row["subset"] for row in own):
            caption = f"All labels together, in the subsets of {corpus} that have most."
            table = list(map(itemgetter("subset", *_COUNTS), own))
            blocks.append(Plot(f"subsets-{corpus}", caption, partial(_draw, "subset", own, False), (7.5, 3.6)))
            blocks.append(
                Table(
                    f"subsets-{corpus}", f"Label counts by subset of {corpus}.", ["subset", *_NAMES], table, folded=True
                )
            )
    return Section("labels", "Labels in the corpus", blocks)


def _frequency(row: Row) -> int:
    return row["occurrences"] or row["tab_delimited"] or 0


def _draw(key: str, rows: list[Row], upright: bool, figure: "Figure") -> None:
    from matplotlib.ticker import FuncFormatter, NullFormatter

    axes = figure.subplots()
    for count, name, colour in zip(_COUNTS, _NAMES, ("#c9d6e2", "#6f9bbd", "#1f4666"), strict=True):
        axes.bar(range(len(rows)), [row[count] or 0 for row in rows], color=colour, label=name, log=True)
    names = [without_middle(row[key] or "(none)", 24) for row in rows]
    axes.set_xticks(range(len(rows)), names, rotation=90 if upright else 40, ha="center" if upright else "right")
    axes.set(ylabel="occurrences", ylim=(0.7, None), xlim=(-0.7, max(len(rows), 8) - 0.3))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.legend(loc="upper right", ncols=3)
