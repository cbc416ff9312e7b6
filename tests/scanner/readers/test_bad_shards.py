import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core.compression import zstd
from tagleak.scanner import ScanSettings, scan
from tagleak.scanner.readers import blocks
from tests.corpora import levels, stored_counts, write, write_shard

RECORD = b'{"text": "a NOUN"}\n'


def shards(store):
    return {row["name"]: row for row in store.query("FROM shards")}


def nouns(store):
    return stored_counts(store)["NOUN", "occurrences"]


@pytest.mark.parametrize("suffix", ["", ".zst", ".gz", ".xz", ".bz2"])
def test_a_cut_shard_keeps_what_was_readable_and_a_mended_one_replaces_it(cli, store, tmp_path, treebank, suffix):
    draw = random.Random(0)
    path = write_shard(tmp_path / f"cut.jsonl{suffix}", [f"NOUN {draw.randbytes(300).hex()}" for _ in range(2000)])
    whole = path.read_bytes()
    path.write_bytes(whole[:-5000])
    good = write(tmp_path / "good.jsonl", RECORD)
    for _ in range(2):
        assert "cut short" in cli("scan", path, good, "--dataset", treebank, status=1).stderr
        assert [row["status"] for _, row in sorted(shards(store).items())] == ["partial", "complete"]
        assert 1000 < shards(store)[path.name]["documents"] == nouns(store) - 1
    assert "clean" not in levels(store).values()
    path.write_bytes(whole)
    assert "Skipped 1 shard" in cli("scan", path, good).stdout
    assert nouns(store) == 2001 and "unchecked" not in levels(store).values()


def test_unreadable_shards_fail_by_name_and_stop_no_other(cli, store, tmp_path):
    damaged = bytearray(write(tmp_path / "c" / "damaged.jsonl.gz", RECORD * 100).read_bytes())
    damaged[12:20] = bytes([255] * 8)
    contents = {
        "damaged.jsonl.gz": (damaged, "cannot be read"),
        "empty.jsonl.zst": (b"", "no bytes"),
        "empty.parquet": (b"", "no bytes"),
        "page.jsonl.zst": (b"<html>Not found</html>", "not compressed"),
        "words.jsonl": (b'{"word": "a", "meta": {"n": 1}}\n' * 2, "The fields are: word, meta.n"),
        "wide.jsonl": (RECORD.decode().encode("utf-16"), "--encoding"),
        "wide.csv": ("text\na b c d\n".encode("utf-16-be"), "--encoding"),
        "cut.parquet": (b"PAR1" + bytes(50), "cannot be read"),
        "archive.zip": (b"PK" + bytes(600), "binary"),
        "pointer.parquet": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
        "pointer.json.gz": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        "pointer.txt": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        "refusal.csv": (b"<!DOCTYPE html><p>Sign in", "web page"),
    }
    for name, (content, _) in contents.items():
        (tmp_path / "c" / name).write_bytes(content)
    write(tmp_path / "c" / "good.jsonl", RECORD)
    cli("scan", tmp_path / "c", status=1)
    found = shards(store)
    for name, (_, message) in contents.items():
        assert found[name]["status"] == "failed" and message in found[name]["error"], name
    assert nouns(store) == 1
    cli("scan", tmp_path / "c", *(f"--exclude={name}" for name in contents))
    assert list(shards(store)) == ["good.jsonl"]


def test_odd_records_are_scanned_and_bad_ones_counted(cli, store, tmp_path, treebank):
    odd = [
        b'\xef\xbb\xbf{"text": "NOUN"}\r',
        b'{"text": "\\ud83d NOUN \xff", "meta": NaN}',
        b"",
        b'{"text": "\\u00ADJ"}',
    ]
    bad = [b"1", b'{"text": null}', b'{"text": "a"} x', b'{"text": "a", "meta": ' + b"[" * 100_000]
    cli("scan", write(tmp_path / "a.jsonl", b"\n".join([*odd, *bad, RECORD])), "--dataset", treebank)
    row = shards(store)["a.jsonl"]
    assert (row["status"], row["documents"], row["bad_records"]) == ("complete", 6, 4) and "line 5" in row["error"]
    assert nouns(store) == 3 and ("ADJ", "occurrences") not in stored_counts(store)
    assert {(row["unread_records"], row["unchecked"]) for row in store.query("FROM leakage")} == {(4, 0)}


def test_several_frames_and_a_long_window(store, tmp_path):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    (tmp_path / "a.jsonl.zst").write_bytes(zstd.compress(RECORD) + compressor.compress(RECORD) + compressor.flush())
    assert not scan(store, ScanSettings([tmp_path / "a.jsonl.zst"])).problems
    assert nouns(store) == 2


def test_a_record_past_the_limit_is_refused_by_name(store, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(blocks, "MAX_RECORD_BYTES", 10_000)
    [problem] = scan(
        store, ScanSettings([write_shard(tmp_path / "a.jsonl", ["NOUN " * n for n in (1, 9000, 1500, 1)])])
    ).problems
    assert "line 2 is larger than the limit" in problem["error"] and problem["status"] == "partial"
    assert nouns(store) == 1502 and problem["bytes"] == (tmp_path / "a.jsonl").stat().st_size


def test_layouts_and_fields(cli, store, tmp_path):
    rows = [{"content": "NOUN", "meta": {"pile_set_name": "Code"}}, {"content": None, "meta": None}] * 200
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "stack.parquet")
    write(tmp_path / "c4.json.gz", json.dumps({"raw_content": "é NOUN", "source": "Web"}, ensure_ascii=False))
    write(tmp_path / "loose.md", "NOUN\nNOUN")
    cli("scan", tmp_path / "*.parquet", tmp_path / "c4.json.gz", tmp_path / "loose.md")
    counts = store.query("SELECT subset, occurrences FROM label_frequency_by_subset ORDER BY subset")
    assert [tuple(row.values()) for row in counts] == [("Code", 200), ("Web", 1), (None, 2)]
    assert shards(store)["stack.parquet"]["bad_records"] == 200
    for flag in ("--text-field", "--subset-field", "--id-field"):
        assert "raw_content, source" in cli("scan", tmp_path / "c4.json.gz", flag, "typo", status=1).stderr
    assert "no such file" in cli("scan", tmp_path / "typo*", status=1).stderr


def test_a_limit_leaves_shards_partial_and_a_rerun_goes_on(cli, store, tmp_path, treebank):
    path = write(tmp_path / "val.jsonl", RECORD * 10)
    assert "held-out" in cli("scan", path, "--limit", 4, "--dataset", treebank).stderr
    assert (shards(store)["val.jsonl"]["status"], nouns(store)) == ("partial", 4)
    assert "clean" not in levels(store).values()
    cli("scan", path)
    assert (shards(store)["val.jsonl"]["bytes"], nouns(store)) == (len(RECORD) * 10, 10)


def test_a_shard_that_is_named_like_the_database_is_scanned(cli, store, tmp_path):
    for name in ("a.jsonl", f"{store.path.name}-b.jsonl"):
        write_shard(tmp_path / name, ["NOUN"])
    for _ in range(2):  # the second time, the database is in the folder too
        cli("scan", tmp_path)
    assert [row["status"] for row in store.query("FROM shards")] == ["complete"] * 2
