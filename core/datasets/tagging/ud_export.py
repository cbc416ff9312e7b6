"""Hugging Face's export of Universal Dependencies, which lists range lines and empty nodes among the words."""

from typing import Any

from ...tagsets import UPOS
from ...wording import storable

_NO_HEAD = (None, "None", "_")


def only_words(record: dict[str, Any], word_field: str, tags: list[str] | None) -> tuple[dict[str, Any], str | None]:
    """The record less what is no word, and the sentence as written if multiword tokens make that differ.

    A range line has the UPOS tag `_`. An empty node may have a tag, but has no head.
    """
    forms, heads = record[word_field], record.get("head")
    if not tags or len(tags) != len(forms) or not set(tags) - {"_"} <= UPOS:
        return record, None
    if not isinstance(heads, list) or len(heads) != len(forms) or all(head in _NO_HEAD for head in heads):
        heads = [0] * len(forms)
    kept = [n for n, (tag, head) in enumerate(zip(tags, heads, strict=True)) if tag != "_" and head not in _NO_HEAD]
    if len(kept) in (0, len(forms)):
        return record, None
    lists = {name: v for name, v in record.items() if isinstance(v, list) and len(v) == len(forms)}
    words = record | {name: [values[n] for n in kept] for name, values in lists.items()}
    written = record["text"].split() if isinstance(record.get("text"), str) else _written(forms, tags, set(kept))
    differs = "".join(written) != "".join("".join(words[word_field]).split())
    return words, storable(" ".join(written)) if differs else None


def _written(forms: list[str], tags: list[str], words: set[int]) -> list[str]:
    """The export does not say how many words a range covers. They are those that spell it, or else two."""
    written, covered = [], 0
    for n, form in enumerate(forms):
        if tags[n] == "_":
            written.append(form)
            covered = n + 1 + next((k for k in range(2, 6) if "".join(forms[n + 1 : n + 1 + k]) == form), 2)
        elif n >= covered and n in words:
            written.append(form)
    return written
