"""Gathering the sections into a report."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from ..core.db.store import Row
from ..core.sentences import ANSWER
from .blocks import Block, Section, Text
from .sections import (
    analyses,
    coverage,
    effect,
    evidence,
    hits,
    labels,
    order_tests,
    probes,
    results,
    summary,
    verdicts,
)
from .sections.evidence import steps
from .selection import Selection
from .suite import Suite, suite

SECTIONS = (summary, verdicts, steps, order_tests, coverage, effect, results, analyses, probes)
_OF_TAGGING = (labels, hits)


@dataclass(frozen=True)
class Report:
    title: str
    origin: str
    demo_notice: str | None
    suite: Suite | None
    cautions: list[Text]  # what limits all the suite's numbers for a corpus
    corpora: dict[str, Row]
    sections: list[Section]

    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)


def build(store: Selection, most_entries: int) -> Report:
    """Every section that the database has something for."""
    tasks = {row["task"] for row in store.run("reads/verdicts")}
    sections = [module.section(store) for module in SECTIONS + (() if tasks == {ANSWER} else _OF_TAGGING)]
    sections.append(evidence.section(store, most_entries))
    origin = f"From {store.path.name} by tagleak {version('tagleak')}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC."
    origin += "".join(f" Only the {column} {', '.join(names)}." for column, names in store.chosen.items())
    notice = "Demo: the sample data is model-labelled and its leaks are planted. These are not findings."
    return Report(
        "Leakage report",
        origin,
        notice if store.query("FROM history WHERE command = 'demo'") else None,
        suite(store),
        _cautions(store),
        coverage.corpora(store),
        list(filter(None, sections)),
    )


def _cautions(store: Selection) -> list[Text]:
    outdated = {row["corpus"] for row in store.run("reads/verdicts") if row["outdated"]}
    cautions = []
    for name, corpus in coverage.corpora(store).items():
        parts = (
            corpus["index"] and coverage.INDEX_LIMIT,
            name in outdated and verdicts.OUTDATED,
            not corpus["index"]
            and (corpus["complete"] < corpus["shards"] or corpus["bad_records"])
            and "Not all of it was read.",
        )
        if any(parts):
            cautions.append(
                Text(" ".join(part for part in parts if part), "caution", f"Corpus {name} ({corpus['read']}).")
            )
    return cautions
