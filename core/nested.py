"""Looking into a record whose fields hold lists and objects."""

from collections.abc import Iterator, Mapping
from typing import Any


def field_value(record: Any, name: str) -> Any:
    """A field of a record, or of an object in it, as in `meta.pile_set_name`. In a list, that of every item."""
    if isinstance(record, Mapping):
        if name in record:
            return record[name]
        key, dot, rest = name.partition(".")
        return field_value(record.get(key), rest) if dot else None
    if not isinstance(record, list):
        return None
    key, dot, rest = name.partition(".")
    if not key.isdecimal():
        return [value for item in record if (value := field_value(item, name)) is not None] or None
    item = record[int(key)] if int(key) < len(record) else None
    return field_value(item, rest) if dot else item


def strings(value: Any, with_keys: bool = False) -> Iterator[str]:
    """All the text in a value, in order, however deep it lies."""
    pending = [value]
    while pending:
        if isinstance(value := pending.pop(), str):
            yield value
        elif isinstance(value, dict) and with_keys:
            pending += [one for member in value.items() for one in member][::-1]
        elif isinstance(value, list | dict):
            pending += reversed(value.values() if isinstance(value, dict) else value)
