"""How many of each split's sentences or items are at each level: in each corpus, and in several together."""

from collections.abc import Sequence

from ...core.db.store import Row, Store
from ...core.wording import LEVEL_WORDS
from .coverage import corpora

UNCLEARED = ("similar", "too_short", "unchecked")
MEANINGS = {
    "labelled": "a corpus holds the item with its answer or gold labels.",
    "annotated": "with wrong ones, or with another task's labels.",
    "text": "with no answer. Many benchmarks are made from public text.",
    "similar": "it is probably there in other words or another language. That does not count as found.",
    "too_short": "it may be there, but is so short that a copy could be chance.",
    "unchecked": "it may be there, because the search was not complete.",
    "clean": "all of the text was searched, and no copy is there. A paraphrase could be.",
}


def together(store: Store, names: Sequence[str], by_task: bool = False) -> list[Row]:
    """Each counts once, at its worst level in any of the corpora and, unless `by_task`, for any task."""
    rows = store.run("reads/report_levels", {"corpora": list(names)})
    return [row | {"corpus": " + ".join(names), "corpora": list(names)} for row in rows if row["by_task"] == by_task]


def totals(store: Store) -> list[Row]:
    """In all the report's corpora together. The worst leaks come first."""
    return together(store, list(corpora(store)))


def cells(store: Store) -> list[Row]:
    """In each corpus alone."""
    return [row for name in corpora(store) for row in together(store, [name])]


def uncleared(effect: Row) -> str:
    """Such as "5 too short to tell and 2 not checked": what a clean score includes that is not clean."""
    return " and ".join(f"{effect[key]:,} {LEVEL_WORDS[key]}" for key in UNCLEARED if effect[key])


def clean_score_caveat(effect: Row) -> str:
    """What must stand beside a clean score: how much of it is not clean, and the score without that if it differs."""
    parts = [f"includes {uncleared(effect)}"] if uncleared(effect) else []
    if effect["not_found"] and f"{effect['not_found_score']:.1f}" != f"{effect['clean_score']:.1f}":
        parts.append(f"{effect['not_found_score']:.1f} on the {effect['not_found']:,} not found")
    return "; ".join(filter(None, [*parts, effect["clean_score_note"]]))
