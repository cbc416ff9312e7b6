"""Records and batches as other libraries give them. What is not understood is refused, or it would pass as clean."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import pyarrow as pa

from ..core.errors import TagleakError
from ..core.records import Document, document_of
from ..core.records.fields import meaning
from ..core.records.values import all_members


def rows_of(batch: Any) -> Iterable[Any]:
    """The records of a list, of a dict of columns, or of a table of Arrow, pandas or Polars."""
    if hasattr(batch, "__arrow_c_stream__") or isinstance(batch, pa.Array):
        return (row for chunk in pa.chunked_array(batch).chunks for row in chunk.to_pylist())
    if not isinstance(batch, Mapping) and _is_many(batch):
        return batch
    columns = list(batch.values()) if isinstance(batch, Mapping) else []
    if not all(map(_is_many, columns)) or len(set(map(len, columns))) != 1 or _is_one_chat(batch):
        raise TagleakError("Give a list of records, or a dict of columns of one length. One record is not a batch.")
    names = list(batch)
    return (dict(zip(names, row, strict=True)) for row in zip(*map(rows_of, columns), strict=True))


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_one_chat(batch: Mapping[Any, Any]) -> bool:
    """It looks like a column of turns. To an engine that wants one verdict, a list of them would mean to keep it."""
    turns = (turn for name in batch if meaning(str(name)).holds_turns for turn in batch[name])
    return any(isinstance(turn, Mapping) and isinstance(turn.get("role", turn.get("from")), str) for turn in turns)


def document_for(record: Any) -> Document:
    """The text that a scan would search for a record."""
    document = document_of(record if isinstance(record, str | dict) else _as_record(record))
    if document.token_fields:
        field = min(document.token_fields)
        raise TagleakError(
            f"{f'The field {field!r}' if field else 'A record'} holds token ids, which cannot be checked. "
            "Check the records before they are tokenised, or pass only their fields of text."
        )
    return document


def _as_record(record: Any) -> Any:
    if is_dataclass(record):
        members = {field.name: getattr(record, field.name) for field in fields(record)}
        # datatrove's readers take one field for the text, and move the others, such as the reply, to `metadata`.
        moved = members.pop("metadata") if isinstance(members.get("metadata"), Mapping) else {}
        return all_members([*members.items(), *moved.items()])
    if hasattr(record, "_asdict"):  # a named tuple, as pandas' `itertuples` gives
        return record._asdict()
    if hasattr(record, "items"):  # a lazy row of `datasets`, or a row of pandas
        return dict(record.items())
    if record is None or isinstance(record, bytes | list | tuple) or hasattr(record, "tolist"):
        return record
    raise TagleakError(f"A record is a string, a dict or a list, and not {type(record).__name__}.")
