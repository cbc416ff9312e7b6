"""From a record to its document: one text, or all the texts of a chat, an instruction or a preference."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...core.nested import field_value, strings
from ...core.records.fields import TEXT_FIELDS, field_names, in_spoken_order, meaning

_SHORTEST_TEXT = 50  # a shorter string is no evidence of a leak, so it is not worth a report
_LABELS = ("label", "target", "answer")  # however short, these may be what leaked


def document_of(record: Mapping[str, Any], given: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    """A record's texts with blank lines between them, or None if it has none, and the fields that they are from."""
    if given:
        return _given_texts(record, given)
    plain, marks = _kinds(tuple(record))
    own = next((name for name in plain if isinstance(record[name], str)), None)
    if marks and any(_is_filled(name, record[name]) for name in marks if name != own):
        texts = {
            name: list(_texts(name, record[name]))
            for name in in_spoken_order(tuple(record))
            if not meaning(name).is_metadata
        }
        marked = [text for name in marks if name != own for text in texts[name]]
        # Alpaca's `text` is its other fields in a template.
        if not (own and all(text in record[own] for text in marked) and any(map(is_prose, marked))):
            return _joined(texts)
    return (record[own], (own,)) if own else (None, ())


def is_only_text(record: Mapping[str, Any], field: str, given: Sequence[str]) -> bool:
    """Whether a string in this field is the whole document of every record with the same keys."""
    plain, marks = _kinds(tuple(record))
    return list(given) == [field] if given else plain[:1] == marks == [field]


def unread_texts(record: Mapping[str, Any], read: Collection[str], text: str) -> Iterator[str]:
    """The fields that hold running text or a label which is not in the record's document."""
    for name in field_names(record):
        if not any(f"{name}.".startswith(f"{field}.") for field in read):
            value = field_value(record, name)
            prose = [string for string in strings(value) if len(string) >= _SHORTEST_TEXT and is_prose(string)]
            is_label = not prose and name.strip().lower() in _LABELS and value not in (None, "", [])
            if is_label or any(string not in text for string in prose):
                yield name


def is_prose(text: str) -> bool:
    """Whether a string is more than a word or an identifier. Chinese, Japanese and Thai have no spaces."""
    return " " in text or "\n" in text or (len(text) > 10 and not text.isascii())


@lru_cache(maxsize=1024)
def _kinds(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The fields that may be a record's one text, and those that may show it to have several."""
    plain = [name for field in TEXT_FIELDS for name in names if name.strip().lower() == field]
    return plain, [name for name in names if meaning(name).marks_exchange or name in plain[:1]]


def _is_filled(name: str, value: Any) -> bool:
    """`"tokens": 512` is a count and `"tokens": [5, 12]` are ids, but `"answer": 2` is an answer."""
    first = value[0] if isinstance(value, list) and value else value
    return meaning(name).is_answer if isinstance(first, int | float) else bool(value)


def _given_texts(record: Mapping[str, Any], given: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    values = {name: value for name in given if (value := field_value(record, name)) is not None}
    if not any(isinstance(value, str | list | dict) for value in values.values()):
        return None, ()
    if len(given) == 1 and isinstance(values[given[0]], str):
        return values[given[0]], given
    texts = {name: list(_texts(name.rpartition(".")[2], value, is_given=True)) for name, value in values.items()}
    return _joined(texts)[0], list(values)


def _joined(texts: Mapping[str, list[str]]) -> tuple[str, Sequence[str]]:
    return "\n\n".join(text for parts in texts.values() for text in parts), [name for name in texts if texts[name]]


def _texts(name: str, value: Any, is_given: bool = False) -> Iterator[str]:
    """Running text stands alone. An answer, and whatever is not running text, stands behind its field's name."""
    kind = meaning(name)
    if isinstance(value, str):
        if not value.strip():
            return
        if kind.is_prose or (not kind.is_answer and (is_given or is_prose(value))):
            yield value
        else:
            yield f"{name}:\n{value}" if is_prose(value) else f"{name}: {value}"
    elif isinstance(value, list | dict) and value:
        items: list[Any] = value if isinstance(value, list) else [value]
        if kind.holds_turns or all(map(_is_turn, items)):
            for number, text in enumerate(text for item in items for text in _turn(item)):
                yield f"{name}:\n{text}" if kind.is_answer and not number else text
        elif isinstance(value, dict) and not kind.is_answer and any(meaning(key).marks_exchange for key in value):
            yield from (text for key in in_spoken_order(tuple(value)) for text in _texts(key, value[key]))
        elif not kind.is_answer and all(isinstance(item, str) for item in items) and any(" " in i for i in items):
            yield from items
        else:
            yield f"{name}: {json.dumps(value, ensure_ascii=False, default=_spelled)}"
    elif isinstance(value, bytes):
        if kind.is_prose or is_given:
            yield value.decode("utf-8", "replace")
    elif value not in (None, [], {}) and (kind.is_answer or kind.is_prose or is_given):
        yield f"{name}: {json.dumps(value, default=_spelled)}"


def _spelled(value: Any) -> str | None:
    return None if isinstance(value, bytes) else str(value)


def _is_turn(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "from" in item or "speaker" in item)


def _turn(turn: Any) -> Iterator[str]:
    """What is said in a turn, or in a part of one. Names and flags beside it would part a reply from its question."""
    if not isinstance(turn, dict):
        yield from _texts("content", turn)
        return
    for name in in_spoken_order(tuple(turn)):
        value = turn[name]
        if meaning(name).is_prose or meaning(name).is_answer or any(map(is_prose, strings(value))):
            yield from _texts("content" if name == "value" else name, value)
