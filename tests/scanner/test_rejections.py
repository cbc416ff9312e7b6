"""A rejected copy exposes nothing, stays visible, outlasts what does not change it, and hides no other copy."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagleak.core import Store, add_datasets
from tagleak.scanner import (
    ScanSettings,
    check_gate,
    load_rejections,
    merge,
    reject_copies,
    restore_copies,
    review_copies,
    save_rejections,
    scan,
    sentence_evidence,
)
from tests.corpora import conllu, write, write_shard
from tests.harness.importing.made_up_logs import write_lines

ITEMS = [
    {"question": question, "answer": answer}
    for question, answer in (
        ("Who persuaded the fishing families of Orrin Sound to build a breakwater after the storm?", "Halla Brenn"),
        ("Why does the water of the Fennick spring turn faintly orange after a week of heavy rain?", "iron ochre"),
        ("How did news of the armistice first reach the outlying farms of the Hollow Moor?", "by bonfires"),
        ("Who painted the Tarnwick altar?", "Marlo Quill"),
    )
]
FIRST, SECOND, THIRD, SHORT = (item["question"] for item in ITEMS)
PROSE = "The harbour was quiet that year, and little else happened in the town. " * 6


@pytest.fixture
def scanned(store, tmp_path):
    """Scan texts or records as the one shard of a corpus."""

    def run(records, corpus="web", into=store, items=ITEMS):
        write_lines(tmp_path / "quiz" / "test.jsonl", items)
        add_datasets(into, tmp_path / "quiz")
        write_lines(tmp_path / corpus / "a.jsonl", [{"text": one} if isinstance(one, str) else one for one in records])
        scan(into, ScanSettings(tmp_path / corpus, corpus, workers=1))

    return run


def levels(store, corpus="web"):
    return [row["level"] for row in store.query("FROM exposure WHERE corpus = ? ORDER BY position", [corpus])]


def test_a_rejected_copy_exposes_nothing_stays_visible_and_can_be_taken_back(cli, store, scanned):
    scanned([{"text": PROSE, "title": FIRST}])
    assert "there is none to reject" in cli("review", "reject", "quiz", "test", 1, "--note", "x", status=1).stderr
    assert "needs a note" in cli("review", "reject", "quiz", "test", 0, "--note", " ", status=2).stderr
    assert "options after" in cli("review", "--corpus", "web", "copies", status=2).stderr
    assert not check_gate(store, "text", "web").passed
    assert "a.jsonl, line 1" in cli("review", "reject", "quiz", "test", 0, "--note", "Our \x1b own title").stdout
    assert levels(store) == ["clean"] * 4 and not store.query("FROM overlap")
    assert check_gate(store, "too_short", "web").passed
    [row] = store.query("FROM rejections")
    assert (row["corpus"], row["level"], row["stale"]) == ("web", "text", False)
    shown = cli("show", "quiz", "test", 0).stdout
    for part in ("line 1, field title", "level: rejected", r"note: Our \x1b own", "reason: All 15 words", row["copy"]):
        assert part in shown
    cli("review", "restore", "quiz", "test", 0)
    assert levels(store)[0] == "text" and not store.query("FROM rejections")
    assert "no rejected copy" in cli("review", "restore", "quiz", "test", 0, status=1).stderr


def test_the_item_has_the_level_that_it_would_have_without_the_copy(store, scanned, tmp_path):
    scanned([f"{SHORT}\nAnswer: Marlo Quill", f"I wonder {SHORT[:-1].lower()} cloth, and when.", FIRST, PROSE])
    reject_copies(store, "quiz", "test", 3, "no")
    assert levels(store) == ["text", "clean", "clean", "too_short"]
    [sighting] = review_copies(store, doubtful=True)
    reject_copies(store, "quiz", "test", 3, "no", sighting["copy"])
    assert levels(store)[3] == "clean" and not store.query("FROM private.sightings")
    reject_copies(store, "quiz", "test", 0, "no")
    scan(store, ScanSettings(tmp_path / "web", "part", limit=3, workers=1))
    assert levels(store, "part") == ["unchecked"] * 4


def test_review_steps_through_the_weakest_first_and_resumes(cli, store, scanned):
    scanned([f"{FIRST}\nAnswer: Halla Brenn", SECOND, THIRD.replace(" first", ""), SECOND])
    assert [copy["position"] for copy in cli.json("review", "copies")] == [2, 1, 0]
    asked = cli("review", "copies", input="n\nany other war\nyn")  # the input ends before the last note
    assert "3/3  quiz test 0" in asked.stderr and "⟦Halla Brenn⟧" in asked.stderr
    assert "Kept 1 and rejected 1" in asked.stdout and levels(store)[:3] == ["labelled", "text", "clean"]
    assert [row["note"] for row in store.query("FROM rejections")] == ["any other war"]
    assert "1/1  quiz test 0" in cli("review", "copies", input="n\nslip\n").stderr
    assert "No copy is left" in cli("review", "copies").stdout


def test_a_rejection_hides_no_other_copy(cli, store, scanned):
    record = {"text": PROSE, "title": FIRST}
    scanned([record, record, record | {"title": f"Quiz: {FIRST}"}, f"{SECOND}\n\n{PROSE}\n\nAgain: {SECOND}"])
    assert "has 2 copies" in cli("review", "reject", "quiz", "test", 0, "--note", "no", status=2).stderr
    name = sentence_evidence(store, "quiz", "test", 0).copies[0]["copy"]
    assert [row["line"] for row in reject_copies(store, "quiz", "test", 0, "no", name)] == [1, 2]
    assert [row["line"] for row in store.query("FROM overlap WHERE position = 0")] == [3]

    assert "several places" in cli("review", "reject", "quiz", "test", 1, "--note", "no", status=2).stderr
    assert "also at character" in cli("show", "quiz", "test", 1).stdout
    cli("review", "reject", "quiz", "test", 1, "--note", "no", "--all")
    assert levels(store)[:2] == ["text", "clean"]

    scanned([record | {"source": "another"}])  # the same line, main text and place
    assert levels(store)[0] == "text"
    scanned([record], items=[ITEMS[0] | {"answer": "the bishop"}, *ITEMS[1:]])
    assert levels(store)[0] == "text" and all(row["stale"] for row in store.query("FROM rejections"))


def test_a_rejection_outlasts_what_does_not_change_its_copy(cli, store, scanned, tmp_path):
    record = {"text": f"{PROSE}\n{FIRST}", "source": "a blog"}
    scanned([record])
    [row] = reject_copies(store, "quiz", "test", 0, "no")
    assert row["copy"] == "359c08df02d2a2c5"  # users' files hold such names, so they never change
    scanned([SECOND, record], items=ITEMS[::-1])
    assert levels(store) == ["clean", "clean", "text", "clean"]
    assert store.query("SELECT position, line FROM rejections") == [{"position": 3, "line": 2}]
    cli("corpus", "remove", "web")
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "moved.parquet")
    scan(store, ScanSettings(tmp_path / "moved.parquet", "moved", workers=1))
    assert levels(store, "moved") == ["clean"] * 4

    whole, before = Store(tmp_path / "whole.duckdb"), shutil.copy(store.path, tmp_path / "before.duckdb")
    merge(whole, store.path)
    assert levels(whole, "moved") == ["clean"] * 4
    restore_copies(store, "quiz", "test", 3)
    merge(whole, [store.path, before])
    assert levels(whole, "moved")[3] == "text"


def test_a_sentence_among_its_labels_is_rejected_for_every_task(store, treebank, sample, tmp_path):
    add_datasets(store, treebank)
    scan(store, ScanSettings(write_shard(tmp_path / "a.jsonl", [conllu(sample[:2])]), workers=1))
    reject_copies(store, "treebank", "test", 0, "no")
    assert store.query("SELECT DISTINCT position FROM exposure WHERE documents > 0") == [{"position": 1}]


def test_a_rejected_copy_drops_nothing(cli, store, scanned, tmp_path):
    kept = f"{PROSE}\n\n{FIRST}\n\n"
    scanned([FIRST, f"{kept}{SECOND}\n\n{PROSE}"])
    reject_copies(store, "quiz", "test", 0, "no", everywhere=True)
    for flags, texts in (([], [FIRST]), (["--cut"], [FIRST, kept + PROSE])):
        cli("clean", "corpus", "web", "-o", tmp_path / "out", "--workers", 1, *flags)
        assert [json.loads(line)["text"] for line in (tmp_path / "out" / "a.jsonl").read_text().splitlines()] == texts
    assert cli.json("clean", "dataset", "quiz", "-o", tmp_path / "kept")[0]["dropped"] == 1


def test_a_team_shares_rejections_through_a_file(cli, store, scanned, tmp_path):
    file, theirs, note = tmp_path / "rejections.toml", Store(tmp_path / "theirs.duckdb"), 'a "b"\\\n\x7f é'
    scanned([FIRST, SECOND, THIRD])
    reject_copies(store, "quiz", "test", 0, note)
    cli("review", "save", file)
    assert "Who persuaded" in file.read_text() and FIRST not in file.read_text()

    assert [row["note"] for row in load_rejections(theirs, file)] == [note]  # before anything else
    scanned([FIRST, SECOND, THIRD], into=theirs)
    assert levels(theirs)[:3] == ["clean", "text", "text"]
    restore_copies(theirs, "quiz", "test", 0)
    reject_copies(theirs, "quiz", "test", 1, "theirs")
    assert [entry["position"] for entry in save_rejections(theirs, file)] == [1]

    assert "has lost 1 rejection" in cli("review", "save", file, status=1).stderr
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert "Took back 1 rejection" in cli("review", "load", file).stderr
    assert levels(store)[:3] == ["text", "clean", "text"]

    reject_copies(theirs, "quiz", "test", 2, "theirs")
    save_rejections(theirs, file)
    reject_copies(store, "quiz", "test", 0, "ours")
    assert [entry["note"] for entry in save_rejections(store, file)] == ["ours", "theirs", "theirs"]

    scanned([FIRST, f"{SECOND} Edited.", THIRD])
    said = cli("review", "load", file).stderr
    assert "quiz test 1 in rejections.toml has no effect" in said and said.count("no effect") == 1
    assert levels(store)[:3] == ["clean", "text", "clean"]


ENTRY = '[[rejection]]\ncopy = "0123456789abcdef"\nnote = "no"\ndataset = "quiz"\nsplit = "test"\nposition = 0\n'


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        ("<<<<<<< HEAD\n", "line 7"),
        ("[[benchmark]]\n", "only tables that start with [[rejection]]"),
        (ENTRY.replace("note", "notes"), "rejection 2 has the unknown key `notes`"),
        (ENTRY.replace('"no"', '" "'), "rejection 2 has no `note`"),
        (ENTRY.replace("= 0", '= "0"'), "needs a whole number from 0 as its `position`"),
        (ENTRY.replace("abcdef", ""), "not the 16 characters"),
    ],
)
def test_a_faulty_file_changes_nothing_and_is_not_replaced(cli, store, tmp_path, faulty, message):
    cli("review", "load", write(tmp_path / "empty.toml", ""))
    file = write(tmp_path / "rejections.toml", ENTRY + faulty)
    for command in ("load", "save"):
        assert message in cli("review", command, file, status=1).stderr
    assert not store.query("FROM rejections") and file.read_text() == ENTRY + faulty
