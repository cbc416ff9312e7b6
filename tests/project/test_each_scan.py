"""Each kind of scan finds a planted question.

`make test-wheel` runs this file on the wheel, with the newest dependencies and no extra. So it writes its inputs with
nothing but what tagleak itself needs.
"""

import io
import json
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core.compression import CODECS
from tagleak.scanner.lookup.tokens import tokens_of
from tagleak.scanner.readers.tokens.vocabulary import load_tokenizer
from tagleak.scanner.settings import LAYOUTS
from tests.corpora import levels, write
from tests.servers import serving

LEAKED = "Which harbour did the seventeen trawlers leave for, once the gale had blown over the skerries?"
OTHER = "How many lanterns does the keeper of the northern lighthouse polish before every winter solstice?"
LINE = json.dumps({"text": LEAKED}) + "\n"
ROWS = pa.table({"text": [LEAKED]})


def table_bytes(new_writer):
    with new_writer(content := io.BytesIO(), ROWS.schema) as writer:
        writer.write_table(ROWS)
    return content.getvalue()


def tar_bytes():
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        entry = tarfile.TarInfo("a.txt")
        entry.size = len(LEAKED)
        archive.addfile(entry, io.BytesIO(LEAKED.encode()))
    return content.getvalue()


def warc_text():
    reply = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<html><body><p>{LEAKED}</p></body></html>"
    head = "WARC/1.0\r\nWARC-Type: response\r\nContent-Type: application/http; msgtype=response\r\n"
    return f"{head}WARC-Record-ID: <urn:a>\r\nContent-Length: {len(reply)}\r\n\r\n{reply}\r\n\r\n"


SHARDS = {
    "jsonl": ("a.jsonl", LINE),
    "json": ("a.json", json.dumps([{"messages": [{"role": "user", "content": LEAKED}]}], indent=2)),
    "csv": ("a.csv", f'id,text\n1,"{LEAKED}"\n'),
    "parquet": ("a.parquet", table_bytes(pq.ParquetWriter)),
    "arrow": ("a.arrow", table_bytes(pa.ipc.new_stream)),
    "warc": ("a.warc", warc_text()),
    "tar": ("a.tar", tar_bytes()),
    "tokens": ("a.bin", np.array([*LEAKED.encode(), 0], "<u2").tobytes()),
    "files": ("a.txt", LEAKED),
}


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    """Byte-level BPE with no merges, in which a character's token is its code."""
    folder = tmp_path_factory.mktemp("tokenizer")
    end = {"id": 0, "content": "<|endoftext|>", "special": True}
    end |= dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    shifted = [*range(33), *range(127, 161), 173]  # the bytes that are spelled from U+0100 on
    spellings = {chr(256 + shifted.index(byte) if byte in shifted else byte): byte or 256 for byte in range(256)}
    level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    model = {"type": "BPE", "vocab": {end["content"]: 0, **spellings}, "merges": []}
    described = {"version": "1.0", "added_tokens": [end], "pre_tokenizer": level, "decoder": level, "model": model}
    write(folder / "tokenizer.json", json.dumps(described))
    write(folder / "config.json", json.dumps({"eos_token_id": 0}))
    return folder


@pytest.fixture
def scanned(cli, store, tmp_path):
    """Scan for the two questions, and give their levels."""
    lines = "".join(json.dumps({"question": question, "answer": "Lerwick"}) + "\n" for question in (LEAKED, OTHER))
    cli("data", "add", write(tmp_path / "quiz" / "test.jsonl", lines).parent)

    def scan(*arguments):
        cli("scan", *arguments)
        return levels(store, "answer")

    return scan


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout(layout, scanned, store, tokenizer, tmp_path):
    name, content = SHARDS[layout]
    flags = ["--tokenizer", tokenizer] if layout == "tokens" else []
    assert scanned(write(tmp_path / name, content), *flags) == {0: "text", 1: "clean"}
    assert store.query("SELECT layout FROM shards") == [{"layout": layout}]


def test_each_compression_over_http(scanned, store, tmp_path):
    for codec in CODECS:
        write(tmp_path / "site" / f"a.jsonl{codec.suffixes[0]}", LINE)
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as url:
        assert scanned(f"{url}/") == {0: "text", 1: "clean"}
    assert len(store.query("SELECT DISTINCT shard FROM overlap")) == len(CODECS)


def test_a_lookup_has_the_tokens_of_a_string(tokenizer):
    assert tokens_of(load_tokenizer(str(tokenizer)), "the gale") == list(b" the gale")
