"""A record's document: its main text, and after it every other text that the record holds."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from ..nested import field_value, strings
from .fields import TEXT_FIELDS, meaning
from .parts import Part, exchange_parts, is_prose, main_parts, other_parts
from .token_ids import Decode, decoded
from .values import json_value

BETWEEN = "\n\n"
_ESCAPES = re.compile(r'(?:\\["\\/nrt]|\\u[0-9a-fA-F]{4})+')


class Document(NamedTuple):
    text: str
    main_end: int  # labels are counted up to here
    parts: Sequence[Part]  # in the order of the text
    has_text: bool  # it has a field of text or some running text, and not only identifiers and numbers
    token_fields: Sequence[str] = ()  # those with token ids that were not decoded, and so are not in the text

    @property
    def starts(self) -> list[int]:
        """Where each part starts in the text."""
        return list(accumulate((len(part.text) + len(BETWEEN) for part in self.parts[:-1]), initial=0))

    def fields_at(self, places: Iterable[int]) -> list[str | None]:
        """The field that each of some characters is from, as in `messages.1.content`. A bare string has none."""
        starts = self.starts
        return [self.parts[bisect_right(starts, place) - 1].field or None for place in places]

    def field_at(self, place: int) -> str | None:
        return self.fields_at([place])[0]


def document_of(record: Any, text_fields: Sequence[str] = (), decode: Decode | None = None) -> Document:
    """The text that a scan searches for a record.

    Args:
        record: An object, a list, a string or any other value of JSON or Arrow.
        text_fields: The only fields to take, in their order. By default, all are taken.
        decode: Turns token ids into text.
    """
    return json_document(json_value(record), text_fields, decode)


def json_document(record: Any, text_fields: Sequence[str] = (), decode: Decode | None = None) -> Document:
    """`document_of` for a record that was parsed from JSON, whose values need no converting."""
    if text_fields:
        return _joined(_given_parts(record, text_fields, decode))
    if decode:
        record = decoded(record, decode, holds_ids=True)
    if isinstance(record, dict):
        return _joined(_object_parts(record), record)
    if isinstance(record, str):
        return _joined([Part("", record, "main")])
    return _joined(main_parts("", "content", record) if isinstance(record, list) else (), record)


def raw_document(text: str) -> Document:
    """A record that does not parse, as it stands. It is not known whether its backslashes escape, so both are given."""
    if not text:
        return _joined(())
    read = _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    return _joined([Part("", text, "main"), *([Part("", read, "other")] if read != text else [])])


def is_only_main_field(field: str, names: Iterable[str], text_fields: Sequence[str]) -> bool:
    """Whether a string in this field is the whole main text of every record with these fields."""
    if text_fields:
        return list(text_fields) == [field] and not _may_be_chat(field)
    plain, marks = _kinds(tuple(names))
    return plain[:1] == marks == [field]


def _joined(parts: Iterable[Part], record: Any = None) -> Document:
    by_kind: dict[str, list[Part]] = {"main": [], "other": [], "token ids": []}
    for part in parts:
        by_kind[part.kind].append(part)
    main, others, ids = by_kind.values()
    text = BETWEEN.join([part.text for part in main + others])
    # Where no field is known to be the main one, they all are.
    main_end = len(text) - sum(len(part.text) + len(BETWEEN) for part in others) if main else len(text)
    has_text = bool(main) or any(map(is_prose, strings(record))) or any(is_prose(part.field) for part in others)
    return Document(text, main_end, main + others, has_text, [part.field for part in ids])


def _object_parts(record: dict[str, Any]) -> list[Part]:
    plain, marks = _kinds(tuple(record))
    own = next((name for name in plain if isinstance(record[name], str)), None)
    if any(_is_filled(name, record[name]) for name in marks if name != own):
        parts = list(exchange_parts("", record))
        marked = [p.text for p in parts if p.kind == "main" and p.field != own and p.field.partition(".")[0] in marks]
        # Alpaca's `text` is its other fields in a template.
        if not (own and all(text in record[own] for text in marked) and any(map(is_prose, marked))):
            return parts
    others = [part for name, value in record.items() if name != own for part in other_parts(name, name, value)]
    return [Part(own, record[own], "main"), *others] if own else others


@lru_cache(maxsize=1024)
def _kinds(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The fields that may be a record's one main text, and those that may show it to have several."""
    plain = [name for field in TEXT_FIELDS for name in names if name.strip().lower() == field]
    return plain, [name for name in names if meaning(name).marks_exchange or name in plain[:1]]


def _is_filled(name: str, value: Any) -> bool:
    """`"tokens": 512` is a count and `"tokens": [5, 12]` are ids, but `"answer": 2` is an answer."""
    first = value[0] if isinstance(value, list) and value else value
    return meaning(name).is_answer if isinstance(first, int | float) else bool(value)


def _given_parts(record: Any, given: Sequence[str], decode: Decode | None) -> list[Part]:
    values = {name: value for name in given if (value := field_value(record, name)) is not None}
    if decode:
        values = {name: decoded(value, decode, not meaning(name).is_answer) for name, value in values.items()}
    if not any(isinstance(value, str | list | dict) for value in values.values()):
        return []
    if len(given) == 1 and isinstance(text := values[given[0]], str) and not _may_be_chat(given[0]):
        return [Part(given[0], text, "main")]
    parts = [part for name, value in values.items() for part in main_parts(name, name.rpartition(".")[2], value, True)]
    return parts or [Part(next(iter(values)), "", "main")]


def _may_be_chat(name: str) -> bool:
    return meaning(name).holds_turns and meaning(name).marks_exchange
