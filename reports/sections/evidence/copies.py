"""What one document holds of a sentence or item, and where."""

from collections.abc import Mapping

from ....core.db.store import Row
from ....core.sentences import ANSWER
from ...entries import Copy, Passage
from .passages import MOST_LETTERS, corpus_passage, cut, joined, rebuilt_passage, shortened

_NO_SPANS = "It has no spans, so there is no answer to mark: it stands among sentences that have theirs."


def copy_of(row: Row, gold: Mapping[str, list[str]]) -> Copy:
    """`gold` has the sentence's own labels, by task."""
    # A sentence may stand in a document as plain text, and again with its labels. The labelled copy tells more.
    has_answer = any(mark["kind"] == "answer" for mark in row["marks"] or [])
    rebuilt = None if has_answer else row["rebuilt"]
    passage = _passage(row, rebuilt)
    is_marked = any(mark == "answer" for mark, _ in passage)
    no_spans = row["level"] == "labelled" and not is_marked and set(gold.get(row["task"], ())) == {"O"}
    return Copy(
        corpus=row["corpus"],
        level=row["level"],
        levels=dict(sorted(row["levels"], reverse=True)),
        task=row["task"],
        sources=sorted(row["sources"] or []),
        place=_place(row, rebuilt or row["text_match"] or {}),
        reason=f"{row['reason'] or ''} {_NO_SPANS}".strip() if no_spans else row["reason"],
        passage=passage,
        found=cut(row["found"]) if row["found"] and not is_marked else None,
    )


def likeness_of(row: Row) -> Copy:
    """The text that is likely an item in other words. Its reason has its similarity."""
    place = _place(row | {"shape": None, "similarity": 1}, row)
    levels, passage = {ANSWER: "similar"}, _passage(row, None)
    return Copy(row["corpus"], "similar", levels, ANSWER, [], place, row["reason"], passage, None)


def _passage(row: Row, rebuilt: Row | None) -> Passage:
    if rebuilt and rebuilt["text"]:
        return rebuilt_passage(rebuilt["text"], row["excerpt"].split(), row["found"])
    if row["context"] is not None:
        return corpus_passage(row["context"], row["context_start"], row["marks"] or [])
    return [("gap", "Only its words were stored: "), *shortened([("word", row["excerpt"])])]


def _place(row: Row, start: Row) -> str:
    """`start` has the copy's field and its line in the document's text, unless an earlier release found it."""
    field, text_line = start.get("field"), start.get("text_line")
    line = text_line if row["layout"] == "files" else row["line"]
    subset = f" ({row['subset'][:MOST_LETTERS]})" if row["subset"] else ""
    return joined(
        (f"{row['name']}, line {line}" if line else row["name"]) + subset,
        row["layout"] == "tar" and text_line and not field and f"line {text_line} of that file",
        field and f"field {field[:MOST_LETTERS]}",
        row["url"] and row["url"][: 2 * MOST_LETTERS],
        row["record_id"] and f"id {row['record_id'][:MOST_LETTERS]}",
        row["step"] is not None and f"step {row['step']:,}",
        row["shape"] and f"as {row['shape']}",
        row["similarity"] < 1 and f"a near match ({min(row['similarity'], 0.99):.2f})",
    )
