"""`clean corpus --cut`, and Dolma's attribute files."""

import json
import random
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather
from warcio import ArchiveIterator

from tagleak.core import Store, TagleakError
from tagleak.core.files import read_bytes
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tagleak.scanner.clean.cutting import paragraphs_around
from tagleak.scanner.readers.names import DROPPED_LIST
from tests.conftest import ROOT
from tests.containers import arrow, json_lines, parquet, table, tar, warc
from tests.corpora import conllu, visible, write

QUIZ = ROOT / "demo" / "quiz"
WORDS = 'tide rope "gull" café 港 🐟 back\\slash keel, mast. oar\toar sail net'.split(" ")


@pytest.fixture(scope="module")
def items():
    return json.loads((QUIZ / "quiz-test.json").read_bytes())


def prose(draw, words=120):
    return " ".join(draw.choices(WORDS, k=words))


def leak(draw, item, gap):
    """A question amid other words, perhaps with its choices and its key, in one paragraph or in several."""
    choices = "\n".join(f"{letter}. {choice}" for letter, choice in zip("ABCD", item["choices"], strict=True))
    asked = draw.choice(["", "Try this one: "]) + item["question"] + draw.choice(["\n", gap]) + choices
    return asked + draw.choice(["", f"\nAnswer: {item['answer']}", f"{gap}Answer: {item['answer']}"])


def document(draw, items):
    """A text, and what should be left of it. An item may stand in it several times."""
    gap, own = draw.choice(["\n", "\n\n", "\r\n\r\n"]), draw.sample(items, 2)
    paragraphs = [(prose(draw), True) for _ in range(6)]
    for _ in range(draw.randint(0, 3)):
        paragraphs.insert(draw.randint(0, len(paragraphs)), (leak(draw, draw.choice(own), gap), False))
    text, rest = (gap.join(text for text, is_kept in paragraphs if is_kept or has_all) for has_all in (True, False))
    return text, rest + gap * (not paragraphs[-1][1])


def in_each_format(texts):
    records = [{"id": number, "text": text, "meta": {"note": "a b"}} for number, text in enumerate(texts)]
    nested = [{"page": {"body": text, "size": 1}} for text in texts]
    return {
        "escaped.jsonl.zst": json_lines(records),
        "raw.jsonl": "".join(f'{{"n": 1.10,"text" : {json.dumps(text, ensure_ascii=False)}}}\r\n' for text in texts),
        "nested.jsonl": json_lines(nested),
        "array.json": "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n",
        "rows.csv.gz": table([("id", "text"), *enumerate(texts)]),
        "rows.parquet": parquet(records),
        "nested.parquet": parquet(nested),
        "rows.arrow": arrow(records, batch_rows=4),
        "crawl.wet": warc(texts),
        "files.tar": tar({"a.jsonl": json_lines(records[1:]), "b.txt": texts[0]}),
        **{f"{number}.txt": "\ufeff" + text for number, text in enumerate(texts[:3])},
    }


def content(path):
    """As its own library reads it."""
    if path.suffix == ".wet":
        with open(path, "rb") as file:
            return [record.content_stream().read() for record in ArchiveIterator(file, check_digests="raise")]
    if path.suffix == ".tar":
        with tarfile.open(path) as archive:
            return {entry.name: archive.extractfile(entry).read() for entry in archive}
    if path.suffix in (".parquet", ".arrow"):
        return pq.read_table(path) if path.suffix == ".parquet" else pa.ipc.open_stream(path).read_all()
    return read_bytes(path)


def exposed(store, folder):
    assert not scan(store, ScanSettings([folder], "cleaned", workers=1)).problems
    return store.query("FROM exposure WHERE corpus = 'cleaned' AND level <> 'clean'")


@pytest.mark.parametrize("seed", range(3))
def test_no_leak_is_left_and_all_else_is_unchanged(store, tmp_path, items, seed):
    draw = random.Random(seed)
    texts, rests = zip(*(document(draw, items) for _ in range(10)), strict=True)
    for folder, own in (("in", texts), ("expected", rests)):
        for name, data in in_each_format(own).items():
            write(tmp_path / folder / name, data)
    scan(store, ScanSettings([tmp_path / "in"], datasets=[QUIZ], workers=1))
    rows = clean_corpus(store, "default", out := tmp_path / "out", cut=True, workers=1)
    for path in (tmp_path / "expected").iterdir():
        assert content(out / path.name) == content(path), path.name
    assert exposed(store, out) == []

    listed = {row["line"]: row for row in rows if row["shard"].endswith("raw.jsonl")}
    assert listed.keys() == {line for line, text in enumerate(texts, 1) if text != rests[line - 1]} != set()
    for line, row in listed.items():
        text = texts[line - 1]
        for cut in reversed(row["cuts"]):
            text = text[: cut["start"]] + text[cut["end"] :]
        assert (text, row["bytes"]) == (rests[line - 1], len(texts[line - 1].encode()) - len(text.encode()))


def test_no_layout_keeps_the_bytes_that_were_cut(store, tmp_path, items):
    """Arrow's rows may share a dictionary or a buffer, and a table's title belongs to its first row."""
    draw = random.Random(0)
    rests = [prose(draw) + "\n\n", prose(draw)]
    texts = [rests[0] + leak(draw, items[0], "\n"), rests[1]]
    kinds = [pa.dictionary(pa.int8(), pa.string()), pa.string_view(), pa.large_string(), pa.binary()]
    (tmp_path / "in").mkdir()
    for number, kind in enumerate(kinds):
        feather.write_feather(
            pa.table({"text": pa.array(texts, kind)}), tmp_path / "in" / f"{number}.arrow", "uncompressed"
        )
    write(tmp_path / "in" / "a.csv", "\ufeffPages,\r\n" + table([("id", "text"), *enumerate(texts)]))
    scan(store, ScanSettings([tmp_path / "in"], datasets=[QUIZ], workers=1))
    clean_corpus(store, "default", out := tmp_path / "out", cut=True, workers=1)
    for number, kind in enumerate(kinds):
        column = feather.read_table(out / f"{number}.arrow")["text"]
        assert (column.type, column.to_pylist()) == (kind, pa.array(rests, kind).to_pylist())
    assert visible(out)["a.csv"].decode() == "\ufeffPages,\r\n" + table([("id", "text"), *enumerate(rests)])
    assert not any(items[0]["question"].encode() in data for data in visible(out).values())


@pytest.mark.parametrize(
    "marked",
    [
        "one\n[two <leak> two\n]three",
        "one\none\n\n[two\ntwo <leak\nleak> two\ntwo\n\n\n]three\nthree",
        "[one\n<leak>\none\n\n]two",
        "one\n\n[two\n<leak>\ntwo]",
        "one\n\n" + "far\n" * 300 + "[<leak\n>]" + "far\n" * 300 + "\nend",
    ],
)
def test_a_paragraph_ends_at_a_blank_line_nearby_or_else_at_the_line(marked):
    text = "".join(letter for letter in marked if letter not in "[<>]")
    low, start, end, high = (marked.index(mark) - number for number, mark in enumerate("[<>]"))
    assert paragraphs_around(text, start, end) == (low, high)


def test_what_cannot_stand_without_its_leak_is_dropped(cli, store, tmp_path, items, sample, treebank):
    draw = random.Random(0)
    asked, long = leak(draw, items[0], "\n"), "\n\n".join(prose(draw) for _ in range(3))
    text, question = f"{long}\n\n{asked}", items[1]["question"].split(" ")
    halves = " ".join(question[: len(question) // 2]), " ".join(question[len(question) // 2 :])
    choices = "\n".join(items[1]["choices"])
    records = [
        ({"messages": [{"role": "user", "content": text}, {"role": "assistant", "content": long}]}, "a chat"),
        ({"text": f"<|im_start|>user\n{text}"}, "a chat"),
        ({"text": f"Quiz\n\n{asked}"}, "mostly the leak"),
        ({"text": long, "extra": json.dumps({"quiz": asked.replace("\n", " ")})}, "not running text"),
        ({"text": f"{long}\n\n{conllu(sample[:1])}"}, "annotated"),
        ({"text": long, "summary": text}, ""),
        ({"text": f"{long}\n\n{halves[0]}\n\n{asked}\n\n{halves[1]}\n{choices}"}, ""),  # the cut makes a copy
    ]
    lines = json_lines(record for record, _ in records) + json.dumps({"text": text})[:-1] + ",}\n"
    cli("scan", write(tmp_path / "in" / "0.jsonl", lines), "--dataset", QUIZ, "--dataset", treebank)
    for _ in range(2):
        said = cli("clean", "corpus", "default", "-o", out := tmp_path / "out", "--cut").stdout
        assert "Dropped 6 documents, and cut 2 more" in said
    rows = list(map(json.loads, (out / DROPPED_LIST).read_bytes().splitlines()))
    for row, reason in zip(rows, [*(reason for _, reason in records), "bad record"], strict=True):
        assert reason in row.get("reason", "") and ("cuts" in row) == (not reason), row
    left = [{"text": long, "summary": f"{long}\n\n"}, {"text": f"{long}\n\n"}]
    assert (out / "0.jsonl").read_text() == json_lines(left)
    cli("clean", "corpus", "default", "-o", out)
    assert not visible(out).get("0.jsonl")


def test_only_the_leaks_that_count_are_cut(store, tmp_path, items):
    """The benchmark has the second item twice."""
    quiz = write(tmp_path / "quiz" / "test.jsonl", json_lines([*items, items[1]]))
    draw = random.Random(0)
    asked = ["\n".join([item["question"], *item["choices"]]) for item in items[:2]]
    texts = [f"{prose(draw)}\n\n{asked[0]}\n\n", f"{prose(draw)}\n\n{asked[0]}\n\n"]
    shard = write(tmp_path / "in" / "0.jsonl", json_lines({"text": t} for t in (texts[0] + asked[1], texts[1])))
    scan(store, ScanSettings([shard], datasets=[quiz]))
    clean_corpus(store, "default", tmp_path / "out", cut=True, max_documents=1)
    assert (tmp_path / "out" / "0.jsonl").read_text() == json_lines({"text": text} for text in texts)


def test_attribute_files_say_what_a_copy_would_lack(tmp_path, items):
    draw, store = random.Random(1), Store(tmp_path / "db")
    texts = [*(document(draw, items)[0] for _ in range(6)), leak(draw, items[0], "\n")]
    records = [{"id": number, "source": "web", "text": text} for number, text in enumerate(texts)]
    shard = write(tmp_path / "documents" / "2019" / "0.json.gz", json_lines(records))
    scan(store, ScanSettings([shard], datasets=[QUIZ]))
    for cut in (False, True):
        clean_corpus(store, "default", tmp_path / "copy", cut=cut)
        clean_corpus(store, "default", out := tmp_path / "attributes" / "tagleak", cut=cut, attributes=True)
        assert (out / "2019" / "0.json.gz").read_bytes()[:2] == b"\x1f\x8b"
        mixed = []
        for record, line in zip(records, read_bytes(out / "2019" / "0.json.gz").splitlines(), strict=True):
            *names, attributes = json.loads(line).values()
            assert names == [record["id"], "web"]
            text = record["text"]
            for start, end, _ in reversed(attributes["tagleak__cut"]):
                text = text[:start] + text[end:]
            mixed += [] if attributes["tagleak__drop"] == [[0, len(text), 1]] else [record | {"text": text}]
        assert mixed == list(map(json.loads, read_bytes(tmp_path / "copy" / "0.json.gz").splitlines()))
        assert len(mixed) == 6 if cut else len(mixed) < 6
    with pytest.raises(TagleakError, match="so it is kept"):
        clean_corpus(store, "default", tmp_path / "copy", attributes=True)
    scan(store, ScanSettings([write(tmp_path / "a.parquet", parquet(records))]))
    with pytest.raises(TagleakError, match="not JSON lines"):
        clean_corpus(store, "default", out, attributes=True)
