"""What was fetched from one document: its passages put together, and its metadata."""

import json
from collections.abc import Iterable
from typing import Any

GAP = "\n\n[…]\n\n"
SOURCE = "index_source"  # the field of a record that names the file and line that were indexed
_OVERLAP = 100  # characters. An index does not say where a passage starts, so passages are joined by what they share.


def stitched(passages: Iterable[str]) -> list[str]:
    """The passages of a document, with those that overlap joined."""
    done: list[str] = []
    for passage in passages:
        apart = []
        for other in done:
            if joined := _joined(other, passage) or _joined(passage, other):
                passage = joined
            else:
                apart.append(other)
        done = [*apart, passage]
    return done


def _joined(first: str, second: str) -> str | None:
    """Both texts as one, if the second starts inside the first."""
    at = -1
    while (at := first.find(second[:_OVERLAP], at + 1)) >= 0:
        if second.startswith(first[at : at + len(second)]):
            return first + second[len(first) - at :]
    return None


def record_of(metadata: str) -> dict[str, Any]:
    """A document's fields other than its text. An index may keep none, or keep them in a form of its own."""
    try:
        stored = json.loads(metadata)
        return {**stored["metadata"], SOURCE: f"{stored['path']}:{stored['linenum'] + 1}"}
    except (ValueError, KeyError, TypeError):
        return {}
