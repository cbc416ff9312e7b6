"""Arrow's files, and its values as Python's, also those that Python has no type for."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

ARROW_FILE_START = b"ARROW1\0\0"
ARROW_STREAM_END = b"\xff\xff\xff\xff\0\0\0\0"  # without it, a stream may be cut between two batches


def open_arrow(stream: Any, head: bytes) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    """The batches of an Arrow file (Feather) or stream. Its first bytes say which it is."""
    options = pa.ipc.IpcReadOptions(use_threads=False)
    if head.startswith(ARROW_FILE_START):
        file = pa.ipc.open_file(stream, options=options)
        return file.schema, (_checked(file.get_batch(number)) for number in range(file.num_record_batches))
    reader = pa.ipc.open_stream(stream, options=options)
    return reader.schema, map(_checked, reader)


def _checked(batch: pa.RecordBatch) -> pa.RecordBatch:
    batch.validate(full=True)  # Arrow trusts the offsets in a file, and would read outside its buffers
    return batch


def python_rows(table: pa.Table | pa.RecordBatch) -> list[dict[str, Any]]:
    columns = [_values(column) for column in table.columns]
    names = table.column_names
    return [{name: column[row] for name, column in zip(names, columns, strict=True)} for row in range(len(table))]


def python_value(scalar: pa.Scalar) -> Any:
    """A time in nanoseconds, as pandas writes it, or one past the year 9999 stays a number. Stray bytes are U+FFFD."""
    try:
        return scalar.as_py()
    except (ValueError, OverflowError):
        if isinstance(scalar, pa.StructScalar):
            return {field.name: python_value(scalar[number]) for number, field in enumerate(scalar.type)}
        if isinstance(scalar, pa.ListScalar):
            return _values(scalar.values)
        if isinstance(scalar, pa.BinaryScalar):
            return scalar.as_buffer().to_pybytes().decode("utf-8", "replace")
        inner = getattr(scalar, "value", None)
        return python_value(inner) if isinstance(inner, pa.Scalar) else inner


def _values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):
        return list(map(python_value, column))
