"""Shards in the binary formats, as `corpora` checks those that are text. The first byte chooses the name."""

import gzip

import pyarrow as pa

from tagleak.scanner.settings import ReadSettings
from tests.containers import arrow, json_lines, parquet, tar, warc
from tests.corpora import write
from tests.fuzz.corpora import checked
from tests.fuzz.sentence import TEXT

GUIDES = ("tagleak.scanner.readers",)
NAMES = ["a.parquet", "a.arrow", "a.warc", "a.tar"]


def check(data, folder):
    return checked(write(folder / NAMES[data[0] % len(NAMES)], data[1:]), ReadSettings())[1]


def seeds():
    plain, chats = [{"text": TEXT, "meta": {"url": "a"}}] * 3, [{"messages": [{"role": "user", "content": TEXT}]}] * 3
    crawls = warc([TEXT] * 2), warc([f"<p>{TEXT}</p>"] * 2, {"Content-Type": "text/html; charset=utf-8"})
    members = {"a.jsonl": json_lines(plain), "b.txt.gz": gzip.compress(TEXT.encode()), "c.parquet": parquet(plain)}
    files = [
        *((0, parquet(records)) for records in (plain, chats)),
        *((1, arrow(records, new)) for records in (plain, chats) for new in (pa.ipc.new_stream, pa.ipc.new_file)),
        *((2, crawl.replace(b"WARC-Block-Digest", b"Unchecked")) for crawl in crawls),  # or no change gets past it
        (3, tar(members)[:6144]),
    ]
    return [bytes([choice]) + content for choice, content in files]
