"""Parquet and Arrow files of many layouts, against pyarrow's plain read of them."""

import io
import random
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core.records import document_of
from tagleak.scanner.readers import blocks, columns
from tagleak.scanner.readers.edits import Edits
from tagleak.scanner.readers.formats.reading import rewrite
from tagleak.scanner.readers.shards import describe
from tagleak.scanner.settings import ReadSettings
from tests.containers import blocks_of, parquet
from tests.corpora import write

WORDS = ["", " ", "en", "é b", "a\nb", '["a\\nb c"]']
STRINGS = [pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string()), pa.binary()]
NAMES = ["meta", "url", "language", "label", "content", "question", "a key", "tags", "tokens"]


def some_column(draw):
    """A type, and a function that gives a value of it."""
    word, number = lambda: draw.choice([*WORDS, None]), lambda: draw.choice([0, 7, None])
    return draw.choice(
        [
            *((kind, word) for kind in STRINGS),
            (pa.int64(), number),
            (pa.date32(), lambda: date(2020, 1, 1)),
            (pa.list_(pa.string()), lambda: [word() for _ in range(draw.choice([0, 1, 1, 2]))]),
            (pa.list_(pa.float32()), lambda: [number() for _ in range(draw.randrange(3))]),
            (pa.struct([("by", STRINGS[0]), ("n", pa.int8())]), lambda: {"by": word(), "n": number()}),
            (pa.struct([("gold", pa.int8())]), lambda: {"gold": number()}),
            (pa.map_(pa.string(), pa.string()), lambda: [("k", word()), ("k", word())]),
            (pa.list_(pa.struct([("content", pa.string())])), lambda: [{"content": word()}]),
        ]
    )


def some_file(draw, path):
    """Writes it, and gives the function that reads such a file."""
    rows = draw.choice([1, 30, 300])
    table = {"text": pa.array([f"Row {n}." if n % 17 < 16 else None for n in range(rows)], draw.choice(STRINGS))}
    for name in draw.sample(NAMES, draw.randrange(4)):
        kind, value = some_column(draw)
        table[name] = pa.array([value() if draw.random() < 0.9 else None for _ in range(rows)], kind)
    table, size = pa.table(dict(draw.sample(list(table.items()), len(table)))), draw.choice([7, 100, 1000])
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=size, compression="none", use_dictionary=draw.random() < 0.5)
        return pq.read_table
    new, read = draw.choice([(pa.ipc.new_file, pa.ipc.open_file), (pa.ipc.new_stream, pa.ipc.open_stream)])
    with new(str(path), table.schema) as writer:
        writer.write_table(table, max_chunksize=size)
    return lambda file: read(file).read_all()


@pytest.mark.parametrize("name", ["a.parquet", "a.arrow"])
def test_rows_are_read_and_dropped_as_pyarrow_numbers_them(tmp_path, monkeypatch, name):
    for seed in range(100):
        draw, path = random.Random(seed), tmp_path / name
        monkeypatch.setattr(blocks, "BLOCK_BYTES", draw.choice([2000, 1 << 20]))
        read = some_file(draw, path)
        rows = read(path).to_pylist()
        found = {
            block.first_line + index: (block.data(index).decode(), block.data(index)[:size].decode())
            for block in blocks_of(path)
            for index, size in enumerate(block.main_sizes)
        }
        documents = enumerate(map(document_of, rows), 1)
        assert found == {line: (one.text, one.text[: one.main_end]) for line, one in documents}, seed

        dropped = draw.randrange(len(rows))
        rewrite(describe(str(path)), ReadSettings(), Edits({dropped + 1}), copy := io.BytesIO())
        assert read(pa.BufferReader(copy.getvalue())).to_pylist() == rows[:dropped] + rows[dropped + 1 :], seed
        assert f"Row {dropped}.".encode() not in copy.getvalue(), seed


def test_metadata_beside_a_text_column_needs_no_python(tmp_path, monkeypatch):
    record = {"id": "a", "content": "A b", "score": 0.5, "licenses": ["MIT"], "meta": {"title": "C d", "n": 1}}
    monkeypatch.setattr(columns, "_records", None)
    [block] = blocks_of(write(tmp_path / "a.parquet", parquet([record] * 3)))
    assert block.data(2) == b"A b\n\nid: a\n\nlicenses: MIT\n\ntitle:\nC d"


def test_columns_with_one_name_hide_nothing_and_pictures_add_nothing(tmp_path):
    table = pa.table([["A b"], ["C d"], [b"\x89PNG\r\n\x1a\n\0"]], names=["text", "text", "image"])
    pq.write_table(table, tmp_path / "a.parquet")
    assert next(blocks_of(tmp_path / "a.parquet")).data(0) == b"C d\n\ntext_1:\nA b"
