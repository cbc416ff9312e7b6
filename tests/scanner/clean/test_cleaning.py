import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core import Store, add_datasets, load_sentences
from tagleak.core.files import read_bytes
from tagleak.scanner import ScanSettings, clean_dataset, scan
from tagleak.scanner.readers.names import DROPPED_LIST
from tests.corpora import conllu, levels, write, write_shard


@pytest.fixture
def corpus(tmp_path, sample):
    """Position 0 leaks with labels, 1 as text in three documents, and 40 in Parquet and in a loose file."""
    texts = ["nothing", conllu(sample[:1]), *(f"{n} {' '.join(sample[1].words)}" for n in range(3)), "é end"]
    lines = [json.dumps({"text": text, "id": f"d{n}"}, ensure_ascii=False) for n, text in enumerate(texts)]
    write(tmp_path / "in" / "a" / "0.jsonl.zst", "\r\n".join(lines))
    write(tmp_path / "in" / "b" / "0.jsonl.gz", lines[0])
    write(tmp_path / "in" / "page.txt", " ".join(sample[40].words))
    pq.write_table(pa.table({"text": [" ".join(sample[40].words), "x"], "id": [7, 8]}), tmp_path / "in" / "p.parquet")
    return tmp_path / "in"


def dropped(folder):
    return [(row["line"], row["id"]) for row in map(json.loads, (folder / DROPPED_LIST).read_text().splitlines())]


def test_clean_corpus(cli, store, corpus, treebank, tmp_path):
    out = tmp_path / "out"
    cli("scan", corpus, "--dataset", treebank, "--labels-only")
    assert "Not every shard" in cli("clean", "corpus", "default", "-o", out, status=1).stderr
    cli("scan", corpus)
    assert "holds the corpus itself" in cli("clean", "corpus", "default", "-o", corpus, status=1).stderr
    cli("clean", "corpus", "default", "-o", out, "--list-only", "--id-field", "id", "--max-documents", 2)
    assert dropped(out) == [(2, "d1"), (1, "7"), (1, None)] and not (out / "a").exists()
    cli("clean", "corpus", "default", "-o", out, "--level", "labelled")
    assert dropped(out) == [(2, None)] and (out / "page.txt").exists()

    cli("clean", "corpus", "default", "-o", out)
    lines = read_bytes(corpus / "a" / "0.jsonl.zst").splitlines(keepends=True)
    assert read_bytes(out / "a" / "0.jsonl.zst") == lines[0] + lines[5]
    assert pq.read_table(out / "p.parquet").to_pylist() == [{"text": "x", "id": 8}]
    assert not scan(store, ScanSettings([out], corpus="cleaned")).problems
    assert set(levels(store, corpus="cleaned").values()) == {"clean", "too_short"}

    written = (out / "p.parquet").stat().st_mtime_ns
    (out / "b" / "0.jsonl.gz").unlink()
    cli("clean", "corpus", "default", "-o", out)
    assert (out / "b" / "0.jsonl.gz").read_bytes() == (corpus / "b" / "0.jsonl.gz").read_bytes()
    assert (out / "p.parquet").stat().st_mtime_ns == written
    os.utime(corpus / "page.txt", (0, 0))
    assert "has changed" in cli("clean", "corpus", "default", "-o", out, status=1).stderr


def test_clean_dataset_and_show(cli, store, corpus, treebank, tmp_path, sample):
    cli("scan", corpus, "--dataset", treebank)
    assert "holds the dataset itself" in cli("clean", "dataset", "treebank", "-o", treebank, status=1).stderr
    cli("clean", "dataset", "treebank", "-o", tmp_path / "out")
    add_datasets(store, [tmp_path / "out"])
    assert load_sentences(store, "out", "test") == [s for n, s in enumerate(sample) if n not in (0, 1, 40)]
    assert (tmp_path / "out" / "sample-dev.conllu").read_bytes() == (treebank / "sample-dev.conllu").read_bytes()
    shown = cli("show", "treebank", "test", 0).stdout
    assert "labelled for pos" in shown and "0.jsonl.zst, line 2" in shown
    assert "positions 0 to 71" in cli("show", "treebank", "test", 72, status=1).stderr


def test_clean_dataset_keeps_each_format(tmp_path, sample):
    shard = write_shard(tmp_path / "a.jsonl", [" ".join(sample[0].words)])
    records = [{"tokens": s.words, "tags": s.labels["ner"]} for s in sample[:2]]
    rows = ["".join(f"{w} {t}\r\n" for w, t in zip(*record.values(), strict=True)) + "\r\n" for record in records]
    formats = {
        "columns/test.txt.gz": ("\ufeff-DOCSTART- O\r\n\r\n", rows),
        "lines/test.jsonl": ("", [json.dumps(record) + "\n" for record in records]),
    }
    store = Store(tmp_path / "db")
    paths = [write(tmp_path / name, head + "".join(parts)) for name, (head, parts) in formats.items()]
    scan(store, ScanSettings([shard], datasets=paths))
    for name, (head, parts) in formats.items():
        [row] = clean_dataset(store, name.partition("/")[0], tmp_path / "out")
        assert read_bytes(row["file"]).decode() == head + parts[1]


def test_cleaning_says_what_it_cannot_remove(cli, tmp_path, sample):
    text = " ".join(sample[0].words)
    shard = write(tmp_path / "in" / "0.jsonl", json.dumps({"text": text, "notes": " ".join([text] * 5)}))
    cli(
        "scan", shard, "--text-field", "text", "--dataset", write(tmp_path / "set" / "train.conllu", conllu(sample[:2]))
    )
    for kind, name in (("dataset", "set"), ("corpus", "default")):
        said = " ".join(cli("clean", kind, name, "-o", tmp_path / kind, "--split", "test").stderr.split())
        assert "set has no test split" in said and "add --split train" in said
    assert "only these fields were searched: text" in said and dropped(tmp_path / "corpus") == []
    said = cli("clean", "corpus", "default", "-o", tmp_path / "corpus").stderr
    assert "has no" not in said and dropped(tmp_path / "corpus") == [(1, None)]


def test_a_shard_that_a_folder_has_gained_is_named(cli, corpus, treebank, tmp_path):
    cli("scan", corpus, "--dataset", treebank)
    assert "lacks" not in cli("scan").stderr
    write_shard(corpus / "a" / "new.jsonl", ["text"])
    for command in (["scan"], ["clean", "corpus", "default", "-o", tmp_path / "out"]):
        assert "lacks 1 file" in (said := " ".join(cli(*command).stderr.split())) and "new.jsonl" in said
