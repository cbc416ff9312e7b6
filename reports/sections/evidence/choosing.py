"""The entries that a report has room for."""

from html import escape

from ....core.db.store import Row, Store
from ....core.wording import LEVEL_WORDS, counted, listed, printable
from ...entries import Copy, Entry, plain
from .passages import corpus_passage, item_parts, shortened, unshown

MOST_BYTES = 6_500_000
UNKNOWN_SHOWN = 10  # of each split and corpus, for each of the two levels that have no copy to show
_MOST_WORDS, _MOST_LETTERS, _MOST_PLACES = 120, 200, 100


def entries(store: Store, splits: list[Row], sources: list[str], most: int) -> list[Entry]:
    """At most `most` entries and MOST_BYTES of text, the worst leaks first."""
    parameters = {"splits": splits, "sources": sources, "most": most, "unknown": UNKNOWN_SHOWN}
    held, size = [], 0
    for entry in map(_entry, store.run("reads/report_entries", parameters)):
        size += len(escape(printable(repr(entry))).encode())  # more than its markup takes
        if size > MOST_BYTES:
            break
        held.append(entry)
    levels = list(LEVEL_WORDS)
    return sorted(held, key=lambda e: (levels.index(e.level), e.split == "train", e.dataset, e.split, e.position))


def _entry(row: Row) -> Entry:
    item, words = row["item"], row["words"]
    notes = (
        item and item["subject"],
        item and f"{item['file']}, row {item['row']}",
        len(words) > _MOST_WORDS and not item and f"the first {_MOST_WORDS} of its {len(words):,} words",
        row["documents"] > 1 and f"in {counted(row['documents'], 'document')}",
        row["in_other_split"] and "also in another split",
    )
    parts = item_parts(item) if item else []
    shown = shortened(parts)
    return Entry(
        **{key: row[key] for key in ("dataset", "split", "position", "level")},
        note=_joined(notes),
        words=[] if item else _cut(words),
        gold={} if item else {task: _cut(labels) for task, labels in row["gold"] or []},
        item=shown,
        unshown=unshown(plain(parts), plain(shown)) if item else " ".join(words[_MOST_WORDS:]),
        copies=list(map(_copy, row["copies"] or [])),
        places={corpus: listed(_cut(names, len(names)), _MOST_PLACES) for corpus, names in row["places"] or []},
        unknown={one["corpus"]: one["level"] for one in sorted(row["unknown"] or [], key=lambda one: one["corpus"])},
    )


def _copy(row: Row) -> Copy:
    place = (
        f"{row['name']}, line {row['line']}" + (f" ({row['subset'][:_MOST_LETTERS]})" if row["subset"] else ""),
        row["url"] and row["url"][: 2 * _MOST_LETTERS],
        row["record_id"] and f"id {row['record_id'][:_MOST_LETTERS]}",
        row["step"] is not None and f"step {row['step']:,}",
        row["shape"] and f"as {row['shape']}",
        row["similarity"] < 1 and f"a near match ({min(row['similarity'], 0.99):.2f})",
    )
    marks = row["marks"] or []
    found = None if any(mark["kind"] == "answer" for mark in marks) else row["found"] and _cut(row["found"])
    if row["context"] is not None:
        passage = corpus_passage(row["context"], row["context_start"], marks)
    else:
        passage = shortened([("word", row["excerpt"])])
    levels, sources = dict(sorted(row["levels"], reverse=True)), sorted(row["sources"] or [])
    return Copy(
        row["corpus"], row["level"], levels, row["task"], sources, _joined(place), row["reason"], passage, found
    )


def _joined(parts: tuple[object, ...]) -> str:
    return "; ".join(str(part) for part in parts if part)


def _cut(words: list[str], most: int = _MOST_WORDS) -> list[str]:
    return [word[:_MOST_LETTERS] for word in words[:most]]
