"""The same documents in every format. Each is written by its own library, or else from its specification."""

import csv
import io
import json
import struct
import tarfile
from html import escape

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tagleak.scanner.readers.formats.reading import opened, read_blocks
from tagleak.scanner.readers.shards import find_shards
from tagleak.scanner.readers.tokens.series import with_neighbours
from tagleak.scanner.settings import ScanSettings
from tests.corpora import write

PROMPT = "Say something."


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def arrow(records, new=pa.ipc.new_stream, batch_rows=16):
    rows, content = pa.Table.from_pylist(records), io.BytesIO()
    with new(content, rows.schema) as writer:
        writer.write_table(rows, max_chunksize=batch_rows)
    return content.getvalue()


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


def tar(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            data = data.encode() if isinstance(data, str) else data
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def warc(bodies, headers=None, gzip=False):
    """With HTTP headers, a crawl's requests and replies; with none, a WET file."""
    writer = WARCWriter(content := io.BytesIO(), gzip=gzip)
    writer.write_record(writer.create_warcinfo_record("crawl", {"software": "tests"}))
    for number, body in enumerate(bodies):
        url, payload = f"https://example.org/{number}", io.BytesIO(body.encode() if isinstance(body, str) else body)
        if headers:
            request = StatusAndHeaders("GET / HTTP/1.1", [("Host", "example.org")], is_http_request=True)
            writer.write_record(writer.create_warc_record(url, "request", io.BytesIO(), http_headers=request))
            reply = StatusAndHeaders("200 OK", list(headers.items()), protocol="HTTP/1.1")
            writer.write_record(writer.create_warc_record(url, "response", payload, http_headers=reply))
        else:
            writer.write_record(writer.create_warc_record(url, "conversion", payload, warc_content_type="text/plain"))
    return content.getvalue()


def write_containers(folder, texts):
    """A file of each format but tokens, by its name."""
    plain = [{"text": text} for text in texts]
    chats = [[{"role": "user", "content": PROMPT}, {"role": "assistant", "content": text}] for text in texts]
    turns = [[{"from": turn["role"], "value": turn["content"]} for turn in chat] for chat in chats]
    pages = [f"<html><script>var a;</script><body><p>{escape(text)}</p></body></html>" for text in texts]
    contents = {
        "plain.jsonl": json_lines(plain),
        "chat.jsonl": json_lines({"messages": chat} for chat in chats),
        "chat.parquet": parquet([{"messages": chat} for chat in chats]),
        "sharegpt.json": json.dumps([{"id": "a", "conversations": chat} for chat in turns], indent=2),
        "alpaca.json.gz": json.dumps([{"instruction": PROMPT, "input": "", "output": text} for text in texts]),
        "rows.csv": table([("id", "text"), *enumerate(texts)]),
        "rows.tsv.zst": table([("text", "id"), *((text, 1) for text in texts)], delimiter="\t"),
        "crawl.wet": warc(texts),
        "files.tar": tar({f"{number}.txt": text for number, text in enumerate(texts)}),
        "nested.tar.xz": tar({"a.tar": tar({"a.jsonl": json_lines(plain[:-1])}), "b.txt": texts[-1]}),
        "stream.arrow": arrow(plain),
        "file.feather": arrow(plain, pa.ipc.new_file),
        "stream.arrow.gz": arrow(plain),
    }
    paths = {name: write(folder / name, content) for name, content in contents.items()}
    paths["crawl.warc.gz"] = folder / "crawl.warc.gz"
    paths["crawl.warc.gz"].write_bytes(warc(pages, {"Content-Type": "text/html; charset=utf-8"}, gzip=True))
    return paths


def train_tokenizer(folder, texts, size=1000):
    """Byte-level BPE, like GPT-2's and Pythia's. Token 0 ends a text."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=size, special_tokens=["<|endoftext|>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator(texts, trainer)
    write(folder / "config.json", json.dumps({"eos_token_id": 0}))
    tokenizer.save(str(folder / "tokenizer.json"))
    return tokenizer


def megatron_index(sizes, width=2):
    header = b"MMIDIDX\0\0" + struct.pack("<QBQQ", 1, {2: 8, 4: 4}[width], len(sizes), len(sizes) + 1)
    offsets = np.cumsum([0, *sizes[:-1]]) * width
    return header + np.array(sizes, "<i4").tobytes() + np.array([*offsets, *range(len(sizes) + 1)], "<i8").tobytes()


def blocks_of(*paths, **options):
    """The blocks of some shards, with no database."""
    settings = ScanSettings(paths, **options).reading
    for shard in with_neighbours(find_shards(paths).shards, settings):
        with opened(shard, settings) as source:
            yield from read_blocks(source)


def texts_of(*paths, whole=False, **options):
    """The main text of each document, or all of it."""
    return [
        block.data(number)[: None if whole or block.main_sizes is None else block.main_sizes[number]].decode(
            "utf-8", "replace"
        )
        for block in blocks_of(*paths, **options)
        for number in range(len(block.sizes))
        if block.first_line + number not in block.not_documents
    ]
