"""Arrow IPC, as a stream (which Hugging Face's `save_to_disk` writes) or as a file (Feather)."""

from collections.abc import Iterator
from io import BufferedIOBase

import pyarrow as pa

from ....core.arrow_values import ARROW_FILE_START, ARROW_STREAM_END, open_arrow
from ..arrow_rows import edited, has_dictionary
from ..blocks import Block, ShardError
from ..columns import column_blocks
from ..edits import Edits
from ..source import Source, Tail

_MAX_BATCH_BYTES = 2 << 30


def recognises(source: Source) -> bool:
    return source.name.endswith((".arrow", ".arrows", ".feather")) or source.head.startswith(ARROW_FILE_START + b"\0\0")


def read(source: Source) -> Iterator[Block]:
    schema, batches = _opened(source)
    return column_blocks(batches, schema, source)


def write(source: Source, edits: Edits, output: BufferedIOBase) -> None:
    is_file = source.head.startswith(ARROW_FILE_START)
    new = pa.ipc.new_file if is_file else pa.ipc.new_stream
    schema, batches = _opened(source)
    options = pa.ipc.IpcWriteOptions(unify_dictionaries=True)
    with source.compressing(output) as copy, new(copy, schema, options=options) as writer:
        if is_file and has_dictionary(schema):  # a file has one dictionary for all its batches
            writer.write_table(pa.Table.from_batches(edited(batches, edits), schema))
        else:
            for batch in edited(batches, edits):
                writer.write_batch(batch)


class _Bounded(Tail):
    def read(self, size: int = -1) -> bytes:
        if size > _MAX_BATCH_BYTES:
            raise ShardError("it is damaged, or has a batch larger than the limit of 2 GiB.")
        data = super().read(size)
        return data + super().read(1) if len(data) < size else data  # which raises the stream's fault, if it has one


def _opened(source: Source) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    if source.head.startswith(ARROW_FILE_START):
        return open_arrow(source.stream(), source.head)
    schema, stream = open_arrow(tail := _Bounded(source.stream()), source.head)

    def batches() -> Iterator[pa.RecordBatch]:
        yield from stream
        if tail.last != ARROW_STREAM_END or tail.read(1):
            raise ShardError("it does not end with Arrow's end mark, so it is cut short or damaged. Fetch it again.")

    return schema, batches()
