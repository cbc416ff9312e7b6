"""Each reader against its library's bare read, on one core, and a worker's memory on one large JSON array.

python -m benchmarks.readers PILE_FOLDER [--megabytes 100] [--array-gigabytes 2] [--tokenizer NAME]
"""

import argparse
import csv
import json
import sys
import tarfile
import tempfile
import time
from collections import deque
from html import escape
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from fastwarc.warc import ArchiveIterator

from benchmarks.timing import scan
from tagleak.core.compression import zstd
from tagleak.scanner.readers.shards import find_shards
from tagleak.scanner.readers.tokens.series import with_neighbours
from tagleak.scanner.readers.tokens.vocabulary import load_tokenizer
from tagleak.scanner.run.shard_scan import scan_shards
from tagleak.scanner.search.jobs import Job, Plan, Searches
from tagleak.scanner.settings import ReadSettings
from tests import containers
from tests.corpora import LABELS


def chat(text: str) -> dict:
    middle = len(text) // 2
    return {"conversations": [{"from": "human", "value": text[:middle]}, {"from": "gpt", "value": text[middle:]}]}


def formats(texts: list[str], copies: int, tokenizer) -> dict:
    """By file name: what gives its content, and the bare read of it."""
    records = [{"text": text} for text in texts]
    pages = ["".join(f"<p>{escape(line)}</p>" for line in text.split("\n")) for text in texts]
    tokens = [token for one in tokenizer.encode_batch(texts) for token in (*one.ids, tokenizer.get_vocab_size() - 1)]

    def lines(path):
        return map(orjson.loads, zstd.open(path))

    def crawl(path):
        return (record.reader.read() for record in ArchiveIterator(open(path, "rb")))

    def members(path):
        with tarfile.open(path) as archive:
            yield from (archive.extractfile(entry).read() for entry in archive)

    return {
        "text.jsonl.zst": (lambda: zstd.compress(containers.json_lines(records).encode()) * copies, lines),
        "chat.jsonl.zst": (lambda: zstd.compress(containers.json_lines(map(chat, texts)).encode()) * copies, lines),
        "chat.json": (lambda: orjson.dumps(list(map(chat, texts)) * copies), lambda path: json.loads(path.read_text())),
        "text.csv": (
            lambda: containers.table([("id", "text"), *enumerate(texts * copies)]).encode(),
            lambda path: csv.reader(open(path, newline="")),
        ),
        "text.parquet": (
            lambda: containers.parquet([{"text": f"{n} {text}"} for n, text in enumerate(texts * copies)]),
            lambda path: pq.ParquetFile(path).iter_batches(256, use_threads=False),
        ),
        "text.arrow": (
            lambda: containers.arrow(records * copies, batch_rows=1000),
            lambda path: pa.ipc.open_stream(pa.OSFile(str(path))),
        ),
        "text.wet.gz": (lambda: containers.warc(texts, gzip=True) * copies, crawl),
        "pages.warc.gz": (lambda: containers.warc(pages, {"Content-Type": "text/html"}, gzip=True) * copies, crawl),
        "files.tar": (lambda: containers.tar({f"{n}.txt": text for n, text in enumerate(texts * copies)}), members),
        "tokens.bin": (
            lambda: np.array(tokens, "<u2").tobytes() * copies,
            lambda path: (tokenizer.decode(part.tolist()) for part in np.array_split(np.fromfile(path, "<u2"), 5000)),
        ),
    }


def seconds(function, *arguments) -> float:
    start = time.process_time()
    deque(function(*arguments) or (), 0)
    return time.process_time() - start


def labels_only(path: Path, tokenizer: str) -> None:
    """All that a worker of `scan --labels-only` does with a shard."""
    reading = ReadSettings(tokenizer=tokenizer)
    [shard] = with_neighbours(find_shards([path]).shards, reading)
    job = Job(shard, 0, 0, Searches(tuple(LABELS), (), False), 200, 0)
    scan_shards(Plan(reading, tuple(LABELS), None, None, 1 << 30), [job], lambda _: None, lambda: 0)


def speeds(folder: Path, texts: list[str], megabytes: float, tokenizer: str) -> None:
    size = sum(len(text.encode()) for text in texts) / 1e6
    copies = max(round(megabytes / size), 1)
    csv.field_size_limit(sys.maxsize)
    print(f"{size * copies:.0f} MB of text, in MB/s\n{'':16}{'bare':>8}{'reader':>8}{'scan':>8}  scan / bare")
    for name, (content, bare) in formats(texts, copies, load_tokenizer(tokenizer)).items():
        (path := folder / name).write_bytes(content())
        labels_only(path, tokenizer)  # which loads the libraries
        reader = seconds(lambda path: containers.blocks_of(path, tokenizer=tokenizer), path)
        times = seconds(bare, path), reader, seconds(labels_only, path, tokenizer)
        figures = "".join(f"{size * copies / time:8.0f}" for time in times)
        print(f"{name:16}{figures}{times[0] / times[2]:8.2f}", flush=True)
        path.unlink()


def array_memory(folder: Path, texts: list[str], gigabytes: float) -> None:
    items = b",\n".join(orjson.dumps(chat(text)) for text in texts)
    with open(path := folder / "large.json", "wb") as file:
        file.writelines([b"[", *[items, b","] * int(gigabytes * 1e9 / len(items)), items, b"]"])
    timing = scan(folder, path, "--labels-only", "--workers", 1)
    print(f"A JSON array of {path.stat().st_size / 1e9:.2f} GB: {timing.worker_megabytes:.0f} MB a worker")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pile", type=Path)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--array-gigabytes", type=float, default=2)
    parser.add_argument("--tokenizer", default="openai-community/gpt2", help="one whose last token ends a text")
    options = parser.parse_args()
    texts = containers.texts_of(options.pile)[::8]
    with tempfile.TemporaryDirectory() as name:
        if options.megabytes:
            speeds(Path(name), texts, options.megabytes, options.tokenizer)
        if options.array_gigabytes:
            array_memory(Path(name), texts, options.array_gigabytes)


if __name__ == "__main__":
    main()
