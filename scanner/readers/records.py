"""From a format's records to blocks, and the checks that a shard's fields are understood."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.nested import field_value, strings
from ...core.packing import packed
from ...core.records import Document, json_document, raw_document
from ...core.records.fields import field_names, holds_text
from ...core.records.parts import is_prose
from ...core.records.token_ids import Decode
from ...core.wording import listed, storable
from . import blocks
from .blocks import TOO_LARGE, Block, ShardError
from .source import Source

NO_TEXT, TOO_DEEP = "without text", "nested more deeply than about 300 levels"
_PATIENCE = 1000  # lines without the field that --text-field names, before a shard is given up


@dataclass(frozen=True)
class Unparsed:
    """What stands in a shard where a record should. Its text is searched as it is."""

    text: str
    fault: str | None


BLANK, OVERSIZED = Unparsed("", None), Unparsed("", TOO_LARGE)
Record = tuple[Any, int]  # a JSON value or an `Unparsed`, and its bytes in the shard


def batched(records: Iterable[Record]) -> Iterator[list[Record]]:
    """The records of each block. If the shard fails, those before the fault are given first."""
    batch: list[Record] = []
    size = 0
    try:
        for record in records:
            batch.append(record)
            if (size := size + record[1] + 100) >= blocks.BLOCK_BYTES:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def record_blocks(batches: Iterable[list[Record]], source: Source) -> Iterator[Block]:
    """A block for each batch."""
    line = 1
    for batch in batches:
        yield block_of(batch, line, source.settings.text_fields, source.decode)
        line += len(batch)


def block_of(batch: Sequence[Record], first_line: int, given: Sequence[str], decode: Decode | None = None) -> Block:
    documents, texts, main_sizes = [], [], []
    faults: dict[int, str] = {}
    not_documents: set[int] = set()
    fields: set[str] = set()
    for line, (record, _) in enumerate(batch, first_line):
        document, fault = _document(record, given, decode)
        documents.append(document)
        texts.append(data := _encoded(document.text))
        main_sizes.append(len(data) - len(_encoded(document.text[document.main_end :])))
        if fault:
            faults[line] = fault
        if not document.has_text:
            not_documents.add(line)
        if given and document.has_text:
            fields.update(name for name in given if field_value(record, name) is not None)
        elif isinstance(record, dict):
            fields.update([part.field.partition(".")[0] for part in document.parts])

    def record_at(line: int) -> Mapping[str, Any]:
        record = batch[line - first_line][0]
        return record if isinstance(record, dict) else {}

    return Block(
        first_line,
        *packed(texts),
        np.array([size for _, size in batch], np.int64),
        not_documents,
        record_at,
        faults=faults,
        main_sizes=np.array(main_sizes, np.int64),
        document=lambda line: documents[line - first_line],
        fields=frozenset(fields),
        token_fields=frozenset(field for document in documents for field in document.token_fields),
    )


def _document(record: Any, given: Sequence[str], decode: Decode | None) -> tuple[Document, str | None]:
    """A record's document, and what is wrong with the record."""
    if isinstance(record, Unparsed):
        return raw_document(record.text), record.fault
    try:
        document = json_document(record, given, decode)
    except RecursionError:
        return raw_document("\n\n".join(strings(record, with_keys=True))), TOO_DEEP
    # Beside each shard, Dolma has a file with the `attributes` of its documents.
    is_sound = document.has_text or document.token_fields or (isinstance(record, dict) and "attributes" in record)
    return document, None if is_sound else NO_TEXT


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return storable(text).encode()


def mended(block: Block, records: Mapping[int, Any], source: Source) -> Block:
    """A fast reader's block, in which the lines that it could not take are made from their records, by index."""
    if not records:
        return block
    plain = block_of([(record, 0) for record in records.values()], 0, source.settings.text_fields, source.decode)
    assert block.main_sizes is not None and plain.main_sizes is not None, "both are of records"
    texts, main_sizes = list(map(block.data, range(len(block.sizes)))), block.main_sizes.copy()
    lines = [block.first_line + index for index in records]
    for number, index in enumerate(records):
        texts[index], main_sizes[index] = plain.data(number), plain.main_sizes[number]
    text, offsets = packed(texts)
    return replace(
        block,
        text=text,
        offsets=offsets,
        not_documents={lines[number] for number in plain.not_documents},
        faults={lines[number]: fault for number, fault in plain.faults.items()},
        main_sizes=main_sizes,
        fields=block.fields | plain.fields,
        token_fields=plain.token_fields,
    )


def understood(parts: Iterable[Block], source: Source) -> Iterator[Block]:
    """A shard's blocks. Where its records were not all searched, or are no texts, a fault follows them."""
    given, seen = source.settings.text_fields, dict[str, None]()
    read: set[str] = set()
    token_fields: set[str] = set()
    oversized: list[int] = []
    documents = without_text = 0
    for block in parts:
        count = len(block.sizes) - len(block.not_documents)
        if not documents and (count or block.first_line <= _PATIENCE):
            records = list(map(block.record, range(block.first_line, block.last_line + 1)[:_PATIENCE]))
            seen |= dict.fromkeys(name for record in records for name in field_names(record))
            if count:
                _check_other_fields(records, list(seen), source)
        if source.decode:
            source.decode.check_fit()
        documents += count
        read |= block.fields.intersection(given)
        token_fields |= block.token_fields
        oversized += [line for line, fault in block.faults.items() if fault == TOO_LARGE]
        without_text += sum(fault == NO_TEXT for fault in block.faults.values())
        yield block
        if not documents and (token_fields or (given and block.last_line >= _PATIENCE)):
            break
    if token_fields:
        names = listed(sorted(field or "each line" for field in token_fields), 5)
        advice = " If they only repeat another field, name that one with --text-field." if documents else ""
        raise ShardError(f"it has token ids in {names}. Give the --tokenizer that wrote them.{advice}")
    if oversized:
        raise ShardError(f"line {oversized[0]:,} is {TOO_LARGE}. Split it.")
    if seen and (missing := [name for name in given if name not in read]):
        raise missing_field("--text-field", missing, list(seen))
    if without_text > 1 and not documents:  # such as a row for each word, or only the addresses of documents
        raise ShardError(
            f"none of its records has running text. The fields are: {listed(list(seen), 30) or 'none'}. If one holds "
            "token ids, give it as --text-field, with --tokenizer. To pass over the file, give --exclude."
        )


def are_documents(records: Sequence[Any], source: Source) -> bool:
    """Whether the first records of a table or an array are a corpus's. One with a row for each word is one document."""
    if source.settings.text_fields or not records:
        return True
    documents = [_document(record, (), None)[0] for record in records]
    if any(document.token_fields for document in documents):
        return True
    named = [document for document, record in zip(documents, records, strict=True) if _names_text(record)]
    if 2 * len(named) > len(records):
        return isinstance(records[0], str) or len(records[0]) == 1 or any(map(_has_prose, named))
    # Whatever the names are, documents differ in their running text.
    longest = {max(filter(is_prose, strings(record)), key=len, default="") for record in records} - {""}
    return not source.is_loose and 3 * len(longest) > len(records)


def _names_text(record: Any) -> bool:
    return isinstance(record, str) or (isinstance(record, dict) and any(map(holds_text, record)))


def _has_prose(document: Document) -> bool:
    return any(is_prose(part.text) for part in document.parts if part.kind == "main")


def missing_field(option: str, wanted: Sequence[str], seen: Sequence[str]) -> ShardError:
    names = ", ".join(seen[:30]) or "none"
    advice = f"Give one of them as {option}, or leave that out"
    return ShardError(f"its records have no field {' or '.join(map(repr, wanted))}. The fields are: {names}. {advice}.")


def _check_other_fields(records: Sequence[Mapping[str, Any]], names: Sequence[str], source: Source) -> None:
    for option, name in (("--subset-field", source.settings.subset_field), ("--id-field", source.settings.id_field)):
        if name and name not in names and all(field_value(record, name) is None for record in records):
            raise missing_field(option, [name], names)
