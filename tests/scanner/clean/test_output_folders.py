"""What cleaning does to a folder that already holds files."""

import json
import os
import shutil

import pytest

from tagleak.core import Store, TagleakError
from tagleak.core.files import UNFINISHED
from tagleak.scanner import ScanSettings, clean_corpus, clean_dataset, scan
from tagleak.scanner.clean import shard as shard_module
from tagleak.scanner.readers.names import DROPPED_LIST
from tests.corpora import visible, write, write_shard

LEAK = "Which of the birds that winter on the cliffs of Velsund lays a single speckled egg in the spring?"
KEPT = "How many ferries crossed from the mainland to Orrin before the breakwater was built in the bay?"


def questions(path, *texts):
    return write(path, "".join(json.dumps({"question": text, "answer": "the puffin"}) + "\n" for text in texts))


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """Two corpora with shards of the same names."""
    folder = tmp_path_factory.mktemp("scanned")
    store, dataset = Store(folder / "db"), questions(folder / "quiz" / "test.jsonl", LEAK, KEPT)
    for name in ("web", "books"):
        write_shard(folder / name / "00.jsonl", [f"{name} one", LEAK, "three"])
        write_shard(folder / name / "01.jsonl.gz", [f"{name} four"])
        scan(store, ScanSettings([folder / name], name, [dataset]))
    return folder


@pytest.fixture
def store(scanned):
    return Store(scanned / "db")


@pytest.fixture
def expected(store, tmp_path):
    clean_corpus(store, "web", tmp_path / "fresh")
    files = visible(tmp_path / "fresh")
    assert sorted(files) == ["00.jsonl", "01.jsonl.gz", DROPPED_LIST]
    assert LEAK.encode() not in files["00.jsonl"]
    return files


@pytest.mark.parametrize(
    "fill",
    [
        lambda store, scanned, out: shutil.copytree(scanned / "books", out),
        lambda store, scanned, out: shutil.copytree(scanned / "web", out),
        lambda store, scanned, out: clean_corpus(store, "books", out),
        lambda store, scanned, out: (clean_corpus(store, "web", out), write_shard(out / "old" / "02.jsonl", [LEAK])),
        lambda store, scanned, out: (clean_corpus(store, "web", out), shutil.copy(scanned / "web" / "00.jsonl", out)),
        lambda store, scanned, out: (clean_corpus(store, "web", out), (out / "more").symlink_to(scanned / "books")),
    ],
)
def test_a_folder_with_other_files_is_refused_untouched(store, scanned, tmp_path, fill):
    fill(store, scanned, out := tmp_path / "out")
    before = visible(out)
    with pytest.raises(TagleakError, match="so it is kept"):
        clean_corpus(store, "web", out)
    assert visible(out) == before


def test_another_databases_corpus_of_the_same_name_is_another_corpus(store, scanned, tmp_path, expected):
    scan(other := Store(tmp_path / "db"), ScanSettings([scanned / "books"], "web", [scanned / "quiz"]))
    with pytest.raises(TagleakError, match="made of other files"):
        clean_corpus(other, "web", tmp_path / "fresh")
    assert visible(tmp_path / "fresh") == expected


def test_a_copy_is_mended_and_follows_its_corpus(scanned, tmp_path):
    corpus, store, out = shutil.copytree(scanned / "web", tmp_path / "in"), Store(tmp_path / "db"), tmp_path / "out"
    write_shard(corpus / "gone" / "02.jsonl", ["five"])
    scan(store, ScanSettings([corpus], datasets=[scanned / "quiz"]))
    clean_corpus(store, "default", out)
    whole = visible(out)
    for name in whole:
        os.truncate(out / name, len(whole[name]) // 2)
    half_written = write(out / UNFINISHED.format("03.jsonl"), LEAK)
    clean_corpus(store, "default", out)
    assert visible(out) == whole and not half_written.exists()

    shutil.rmtree(corpus / "gone")
    scan(store := Store(tmp_path / "new.db"), ScanSettings([corpus], datasets=[scanned / "quiz"]))
    clean_corpus(store, "default", out)
    assert visible(out).keys() == whole.keys() - {"gone/02.jsonl"} and not (out / "gone").exists()


def test_a_run_that_was_killed_goes_on(store, tmp_path, expected, monkeypatch):
    out, rewrite = tmp_path / "out", shard_module.rewrite
    clean_corpus(store, "web", out, level="labelled")
    (out / "01.jsonl.gz").unlink()
    with monkeypatch.context() as patch, pytest.raises(TagleakError, match="killed"):
        patch.setattr(shard_module, "rewrite", lambda *all: os._exit(9) if "01" in all[0].name else rewrite(*all))
        clean_corpus(store, "web", out, workers=1)
    assert list(visible(out)) == ["00.jsonl"]
    done = (out / "00.jsonl").stat().st_ino
    clean_corpus(store, "web", out)
    assert visible(out) == expected and (out / "00.jsonl").stat().st_ino == done


def test_a_list_alone_harms_nothing(store, tmp_path, expected):
    with pytest.raises(TagleakError, match="holds a cleaned copy"):
        clean_corpus(store, "web", tmp_path / "fresh", list_only=True)
    write(tmp_path / "out" / "notes.txt", "mine")
    clean_corpus(store, "web", tmp_path / "out", list_only=True)
    with pytest.raises(TagleakError, match="so it is kept"):
        clean_corpus(store, "books", tmp_path / "out", list_only=True)


def test_the_command_says_how_much_it_dropped(cli, scanned, tmp_path):
    leak = len((scanned / "web" / "00.jsonl").read_bytes().splitlines(keepends=True)[1])
    whole = len(write_shard(tmp_path / "all.jsonl", ["web one", LEAK, "three", "web four"]).read_bytes())
    for _ in range(2):
        said = " ".join(cli("clean", "corpus", "web", "-o", tmp_path / "out").stdout.split())
        assert f"1 of 4 documents (25.0%), and {leak} of {whole} bytes ({leak / whole:.1%})" in said


def test_a_dataset_replaces_only_its_own_copy(store, tmp_path):
    theirs = questions(tmp_path / "other" / "test.jsonl", "Another benchmark?").read_bytes()
    with pytest.raises(TagleakError, match="so it is kept"):
        clean_dataset(store, "quiz", tmp_path / "other")
    assert visible(tmp_path / "other") == {"test.jsonl": theirs}
    clean_dataset(store, "quiz", tmp_path / "out", level="labelled")
    clean_dataset(store, "quiz", tmp_path / "out")
    assert visible(tmp_path / "out") == {"test.jsonl": questions(tmp_path / "kept.jsonl", KEPT).read_bytes()}
