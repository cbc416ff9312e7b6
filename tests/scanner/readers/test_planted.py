"""An item that stands word for word anywhere in a corpus is found, and cleaning removes it."""

import io
import json
import random
from html import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tagleak.core.files import read_bytes
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tagleak.scanner.readers import blocks, json_lines
from tests import containers
from tests.corpora import write

KEYS = "text content id source meta url notes body messages question answer role label title image".split()
SOUND = {"text": "Nothing to see here."}
SHARDS_OF_EACH = 16


def some_item(draw):
    """Made-up words. Half of the items have a line feed, a quote and an accent."""
    words = ["".join(draw.choices("bcdfghklmnprstvz", k=3)) + draw.choice("aeiou") + "ra" for _ in range(16)]
    joint = draw.choice([" ", ' é,\n"'])
    return " ".join(words[:8]) + joint + " ".join(words[8:]) + "?"


def hidden(draw, item):
    """A record that holds the item at some depth."""
    value = draw.choice([item, f"See {item} Then stop.", {item: draw.choice([1, None, "a", [1, 2], {"a": 1}])}])
    for _ in range(draw.randrange(4)):
        turn = {"role": "user", "content": "Hello there", draw.choice(KEYS): value}
        value = draw.choice([[value], [value, value], {draw.choice(KEYS): value}, [turn], json.dumps(value)])
    beside = draw.choice([SOUND, {}, {"question": "Why so?", "answer": 1}, {"text": ""}])
    return beside | {draw.choice(KEYS): value}


def json_text(draw, item):
    """A record in JSON, which may be broken."""
    sound = json.dumps(hidden(draw, item), ensure_ascii=draw.random() < 0.5)
    twice = f'{{"text": {json.dumps(item)}, "text": "a b"}}', f'{{"text": "a", "z": {json.dumps(item)}, "z": "b"}}'
    broken = sound[:-1] + ",}", sound + sound, sound.replace('"', '"\\(', 1), f'{{"text": "{item}"}}'
    return draw.choice([sound] * 6 + [*twice, *broken, json.dumps(item), json.dumps([{"content": item}])])


def among(draw, planted, sound):
    return [*[sound] * draw.randrange(1, 40), planted, *[sound] * draw.randrange(3)]


def jsonl(draw, item):
    return "".join(line + "\n" for line in among(draw, json_text(draw, item), json.dumps(SOUND)))


def array(draw, item):
    return "[" + ",\n".join(among(draw, json_text(draw, item), json.dumps(SOUND))) + "]"


def table(draw, item):
    header = draw.choice([["text", "notes"], ["body", "id"], ["question", "answer"]])
    rows = [[f"Nothing to see in row {n}.", "x"] for n in range(draw.randrange(3, 30))]
    place = draw.choice(["cell", "cell", "json", "title", "header", "wide", "first row"])
    if place in ("cell", "json"):
        draw.choice(rows)[draw.randrange(2)] = item if place == "cell" else json.dumps(hidden(draw, item))
    elif place == "wide":
        rows[-1].append(item)
    above = {"title": [[item], [], header], "header": [[header[0], item]], "first row": [[item, "x"]]}
    return containers.table([*above.get(place, [header]), *rows], delimiter=draw.choice(",;\t"))


def columns(draw, item):
    while True:
        record = hidden(draw, item)
        try:
            planted = pa.Table.from_pylist([record])
        except pa.ArrowException:  # one type cannot hold it
            continue
        if item.split()[0] not in str(planted.schema):
            break
    value, kind = draw.choice(
        [
            (item, pa.binary()),
            (item, pa.dictionary(pa.int8(), pa.string())),
            ([(item, 1)], pa.map_(pa.string(), pa.int8())),
            ([("a", item), ("a", "b")], pa.map_(pa.string(), pa.string())),
        ]
    )
    planted = draw.choice([planted, pa.table({draw.choice(KEYS[1:]): pa.array([value], kind)})])
    sound = pa.Table.from_pylist([{"text" if "text" not in planted.column_names else "raw_content": SOUND["text"]}])
    return pa.concat_tables(among(draw, planted, sound), promote_options="default").combine_chunks()


def parquet(draw, item):
    pq.write_table(columns(draw, item), content := pa.BufferOutputStream(), row_group_size=7, compression="none")
    return content.getvalue().to_pybytes()


def arrow(draw, item):
    rows, content = columns(draw, item), pa.BufferOutputStream()
    with draw.choice([pa.ipc.new_file, pa.ipc.new_stream])(content, rows.schema) as writer:
        writer.write_table(rows, max_chunksize=7)
    return content.getvalue().to_pybytes()


def warc(draw, item):
    text, line = escape(item), " ".join(item.split())
    parts = [f"<p>{text}</p>", f"<!-- {item} -->", f'<img alt="{text}">', f"<template>{text}</template>"]
    parts.append(f"<script>var a = {json.dumps(item)};</script>")
    place, before = draw.choice([*parts, "header", "request", "metadata"]), containers.warc(["One page."])
    if place in parts:
        return before + containers.warc([f"<html><p>A page.</p>{place}"], {"Content-Type": "text/html; charset=utf-8"})
    writer = WARCWriter(content := io.BytesIO(), gzip=False)
    request = StatusAndHeaders("POST / HTTP/1.1", [], is_http_request=True) if place == "request" else None
    record = writer.create_warc_record(
        "https://example.org/other",
        "metadata" if place == "header" else place,
        io.BytesIO(b"" if place == "header" else item.encode()),
        warc_headers_dict={"Note": line} if place == "header" else None,
        http_headers=request,
    )
    writer.write_record(record)
    return before + content.getvalue()


def tar(draw, item):
    plain = {name: lambda _, item: item for name in ("txt", "jpg", "json", "csv")}
    suffix, content = draw.choice([*FORMATS.items(), *plain.items()])
    suffix = suffix.removesuffix(".gz")
    return containers.tar({"a.txt": SOUND["text"], f"{draw.choice(['', '._'])}b.{suffix}": content(draw, item)})


FORMATS = {"jsonl": jsonl, "jsonl.gz": jsonl, "json": array, "csv": table, "parquet": parquet, "arrow": arrow}
FORMATS |= {"warc": warc}


@pytest.mark.parametrize("seed, block_bytes", [(0, 1 << 20), (1, 300)])
def test_a_planted_item_is_exposed_and_then_cleaned_away(store, tmp_path, monkeypatch, seed, block_bytes):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(json_lines, "LARGE_BYTES", 0)
    monkeypatch.setattr(json_lines, "_TINY_BYTES", 0)
    draw, items = random.Random(seed), {}
    for suffix, content in (FORMATS | {"tar": tar}).items():
        for number in range(SHARDS_OF_EACH):
            items[f"{number}.{suffix}"] = item = some_item(draw)
            write(tmp_path / "in" / f"{number}.{suffix}", content(draw, item))
    questions = containers.json_lines({"question": item, "answer": "42"} for item in items.values())
    settings = ScanSettings([tmp_path / "in"], datasets=[write(tmp_path / "set" / "test.jsonl", questions)], workers=1)

    assert [(row["name"], row["error"]) for row in scan(store, settings).problems] == []
    found = store.query("SELECT parse_filename(shard) AS name, position FROM overlap GROUP BY ALL")
    assert {row["name"]: row["position"] for row in found} == {name: n for n, name in enumerate(items)}

    clean_corpus(store, "default", tmp_path / "out", workers=1)
    for name, item in items.items():
        content = read_bytes(tmp_path / "out" / name) if (tmp_path / "out" / name).exists() else b""
        assert [word for word in (item.split()[1], item.split()[-2]) if word.encode() in content] == [], name
        assert b"Nothing to see" in content or not name.endswith(("jsonl", "parquet", "arrow", "tar")), name
    assert not scan(store, ScanSettings([tmp_path / "out"], "cleaned", workers=1)).problems
    assert store.query("FROM overlap WHERE corpus = 'cleaned'") == []
