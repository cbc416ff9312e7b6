import json
import os
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core.db.corpora import is_held_out
from tagleak.scanner import scan
from tagleak.scanner.readers.formats import jsonl
from tagleak.scanner.run import identity
from tests.containers import json_lines
from tests.corpora import levels, stored_counts, write, write_shard


def nouns(store):
    return stored_counts(store)["NOUN", "occurrences"]


def test_scan_again_move_prune_show_and_remove(cli, store, tmp_path, treebank, sample):
    leak = " ".join(sample[0].words)
    write(tmp_path / "old" / "a.jsonl", json_lines([{"q": "a NOUN \x1b[2J", "a": leak}]))
    write_shard(tmp_path / "b.jsonl", ["nothing"])
    fields = ["--corpus", "c", "--text-field", "q", "--text-field", "a"]
    assert "Fields read: a, q." in cli("scan", tmp_path / "old", *fields).stdout
    cli("scan", tmp_path / "b.jsonl", "--corpus", "c")
    cli("scan", "--dataset", treebank)
    assert levels(store, corpus="c")[0] == "text" and "unchecked" not in levels(store, corpus="c").values()
    shown = cli("corpus", "show", "c", "a.jsonl", 1).stdout
    assert "\\x1b[2J" in shown and "text only" in shown
    assert "lines 1 to 1" in cli("corpus", "show", "c", "a.jsonl", 2, status=1).stderr

    shutil.move(tmp_path / "old", tmp_path / "new")
    assert "changed or gone" in cli("corpus", "show", "c", "a.jsonl", 1, status=1).stderr
    assert "Skipped 2 shards" in cli("scan", "--corpus", "c").stdout
    assert "tagleak corpus prune c" in cli("scan", tmp_path / "b.jsonl", "--corpus", "c").stderr
    shutil.copytree(tmp_path / "new", tmp_path / "copy")
    assert "Skipped 1 shard" in cli("scan", tmp_path / "new", *fields).stdout
    assert nouns(store) == 1 and "text only" in cli("corpus", "show", "c", "new/a.jsonl", 1).stdout
    cli("scan", tmp_path / "copy", *fields)
    shutil.rmtree(tmp_path / "copy")
    assert nouns(store) == 2
    cli("corpus", "prune", "c")
    assert [(row["corpus"], row["shards"]) for row in cli.json("corpus", "list")] == [("c", 2)] and nouns(store) == 1
    cli("corpus", "remove", "c")
    for table in ("shards", "passes", "tagsets", "documents", "hits", "text_matches"):
        assert store.query(f"FROM private.{table}") == [], table


def test_markers_and_empty_containers_leave_nothing_unchecked(cli, store, tmp_path, treebank):
    write_shard(tmp_path / "c" / "part-0.jsonl", ["a"])
    write(tmp_path / "c" / "_SUCCESS", "")
    write(tmp_path / "c" / "tree.json", '{\n  "a": {"b": 1}\n}')
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), tmp_path / "c" / "part-1.parquet")
    for name in ("part-2.jsonl", "part-3.json.gz", "part-4.csv", "notes.txt", ".cache/a.lock", "old.jsonl"):
        write(tmp_path / "c" / name, "")
    write(tmp_path / "c" / "index.json", json.dumps({"shards": [{"samples": 1}], "version": 2}))
    result = cli("scan", tmp_path / "c", "--dataset", treebank, "--exclude", "old.*")
    assert "Passed over 4 files: 2 a marker or an index, such as _SUCCESS; 1 excluded" in result.stdout
    assert "5 shards, such as notes.txt, had no documents" in " ".join(result.stderr.split())
    cli("scan", tmp_path / "c" / "part-2.jsonl", "--corpus", "nothing")
    assert "clean" not in levels(store, corpus="nothing").values()
    assert "clean" in levels(store).values() and "unchecked" not in levels(store).values()


def test_a_shard_that_changes_during_a_scan_is_not_complete(store, tmp_path, monkeypatch):
    path, read = write_shard(tmp_path / "a.jsonl", ["a"]), jsonl.read

    def read_and_change(source):
        yield from read(source)
        os.utime(path, (0, 0))

    monkeypatch.setattr(jsonl, "read", read_and_change)
    [problem] = scan(store, path).problems
    assert problem["status"] == "partial" and "changed while it was read" in problem["error"]


@pytest.mark.parametrize("before, after", [(0, 0), (0, 2 << 20), (2 << 20, 0)])
def test_a_replaced_file_of_the_same_size_and_time_is_scanned_again(cli, store, tmp_path, before, after):
    for word, count in (("noun", 0), ("NOUN", 1)):
        os.utime(path := write_shard(tmp_path / "a.jsonl", ["a" * before, word, "b" * after]), (1, 1))
        scan(store, path)
        assert nouns(store) == count
    os.utime(write_shard(path, ["a" * before, "VERB", "b" * after]), (1, 1))
    assert "has changed" in cli("corpus", "show", "default", "a.jsonl", 1, status=1).stderr


def test_a_corpus_that_was_copied_renamed_and_deleted_counts_once(store, tmp_path):
    for name in ("a.jsonl", "b.jsonl"):
        write_shard(tmp_path / "old" / name, ["NOUN"])
    scan(store, tmp_path / "old")
    for name in ("a.jsonl", "c.jsonl"):
        write_shard(tmp_path / "new" / name, ["NOUN"])
    shutil.rmtree(tmp_path / "old")
    assert [row["name"] for row in scan(store, tmp_path / "new").shards] == ["a.jsonl", "c.jsonl"] and nouns(store) == 2


def test_what_an_earlier_release_read_is_read_anew(cli, store, tmp_path, monkeypatch):
    path = write(tmp_path / "a.jsonl", json_lines([{"text": "a NOUN"}]))
    with monkeypatch.context() as patch:
        patch.setattr(identity, "READING_RULES", 1)
        scan(store, path)
    with store.writing() as connection:
        connection.execute(
            """UPDATE private.shards SET settings = '{"text_field": "text", "among_loose_files": false}'"""
        )
    assert "earlier release" in cli("corpus", "show", "default", "a.jsonl", 1, status=1).stderr
    assert store.query("SELECT text_fields FROM shards") == [{"text_fields": ["text"]}]
    result = cli("scan").stdout
    assert "Skipped" not in result and "narrowed the search to text" in result and nouns(store) == 1


@pytest.mark.parametrize(
    "path, expected",
    [
        ("/pile/val.jsonl.zst", True),
        ("/slim/test/chunk1/example_holdout_0.jsonl.zst", True),
        ("/slim/validation/chunk5/example_holdout_12.jsonl.zst", True),
        ("/c4/en/c4-validation.00000-of-00008.json.gz", True),
        ("/tokens/fineweb_val_000000.bin", True),
        ("/home/test/slim/train/chunk1/example_train_0.jsonl.zst", False),
        ("/pile/train/latest.jsonl", False),
    ],
)
def test_held_out_shards(path, expected):
    assert is_held_out(path) == expected


def test_the_made_up_faults(cli, store, shared_data):
    faults = shared_data.parent / "faults"
    for corpus in ("sft.jsonl", "chat.jsonl", "marker"):
        cli("scan", faults / corpus, "--corpus", corpus, "--dataset", faults / "mini")
    sft, chat, marker = (levels(store, "ner", corpus=name) for name in ("sft.jsonl", "chat.jsonl", "marker"))
    assert (sft[0], sft[1], chat[2]) == ("labelled", "text", "labelled")
    assert list(marker.values()).count("text") == 1 and "unchecked" not in marker.values()
