"""Gathering the sections into a report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version

from ..core.db.store import Row
from ..core.sentences import ANSWER
from ..core.wording import listed
from .blocks import Block, Command, Section, Text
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
    origin += "".join(f" Only the {column} {listed(names, 4)}." for column, names in store.narrowed.items())
    notice = "Demo: the sample data is model-labelled and its leaks are planted. These are not findings."
    return Report(
        "Leakage report",
        origin,
        notice if store.query("FROM history WHERE command = 'demo'") else None,
        suite(store),
        _cautions(store),
        coverage.corpora(store),
        [_with_database(section, store) for section in sections if section],
    )


def _with_database(section: Section, store: Selection) -> Section:
    blocks = [Command(store.on_database(one.text)) if isinstance(one, Command) else one for one in section.blocks]
    return replace(section, blocks=blocks)


def _cautions(store: Selection) -> list[Text]:
    corpora = coverage.corpora(store).items()
    return [
        Text(one["caution"], "caution", f"Corpus {name} ({one['read']}).") for name, one in corpora if one["caution"]
    ]
