"""Copying Arrow's batches without some rows."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def without_rows(batches: Iterable[pa.RecordBatch], lines: Iterable[int]) -> Iterator[pa.RecordBatch]:
    dropped, line = np.fromiter(lines, np.int64), 1
    for batch in batches:
        is_kept = np.isin(np.arange(line, line + len(batch)), dropped, invert=True)
        yield pa.RecordBatch.from_arrays([_kept(column, is_kept) for column in batch.columns], schema=batch.schema)
        line += len(batch)


def has_dictionary(schema: pa.Schema) -> bool:
    return any("dictionary<" in str(field.type) for field in schema)


def _kept(column: pa.Array, is_kept: NDArray[np.bool_]) -> pa.Array:
    """Arrow's filter leaves a dropped value in the dictionary or buffer that rows share, and so in the file."""
    if pa.types.is_dictionary(column.type):
        import pyarrow.compute as pc

        indices = column.indices.filter(is_kept)
        used = indices.drop_null().unique().sort()
        indices = pc.index_in(indices, used).cast(indices.type)
        return pa.DictionaryArray.from_arrays(indices, column.dictionary.take(used), ordered=column.type.ordered)
    if re.search(r"dictionary<|_view\b", str(column.type)):
        return pa.array([column[row].as_py() for row in np.flatnonzero(is_kept).tolist()], column.type)
    return column.filter(is_kept)
