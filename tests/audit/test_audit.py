"""From a run's logs to its model card, with two corpora that leak different items."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from tagleak.audit import AuditSettings, audit
from tagleak.core import Store
from tests.corpora import visible, write
from tests.harness.importing.made_up_logs import add_to_summary, made_up_docs, write_lines, write_lm_eval

DOCS = made_up_docs(50, ["art"] * 10 + ["law"] * 40)
ART, LAW, QUIZ, PROSE = DOCS[:10], DOCS[10:30], DOCS[30:46], DOCS[46:]
# What leaks is right. Of the rest, 2 of 4 are in art, 3 of 15 in law, and 3 of 12 in the quiz.
RIGHT = {"exam_art": [1] * 8 + [0] * 2, "exam_law": [1] * 8 + [0] * 12, "quiz": [1] * 7 + [0] * 9}
WEB, SFT = ART[:4] + QUIZ[:4] + PROSE[:1], ART[3:6] + LAW[:5]
CLEAN = {"exam": 35, "quiz": 25}


def asked(doc):
    return "\n".join(
        [doc["question"], *(f"{letter}. {text}" for letter, text in zip("ABCD", doc["choices"], strict=True))]
    )


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for task, docs in (("exam_art", ART), ("exam_law", LAW), ("quiz", QUIZ)):
        write_lm_eval(folder / "run", task, docs, {"none": {"acc": RIGHT[task], "acc_norm": [1] * len(docs)}})
    write_lm_eval(folder / "run", "prose", PROSE, {"none": {"perplexity": [-3.0] * 4}})
    group = {"results": {"exam": {"acc,none": 0.6}}, "group_subtasks": {"exam": ["exam_art", "exam_law"]}}
    add_to_summary(folder / "run", group)
    write_lines(folder / "web" / "00.jsonl", [{"text": asked(doc)} for doc in WEB])
    turns = ([("user", asked(doc)), ("assistant", f"Answer: {'ABCD'[doc['answer']]}")] for doc in SFT)
    chats = [{"messages": [{"role": role, "content": text} for role, text in chat]} for chat in turns]
    write_lines(folder / "sft.jsonl", chats)
    return folder


def arguments(inputs, output):
    corpora = ["--corpus", f"web={inputs / 'web'}", "--corpus", f"sft={inputs / 'sft.jsonl'}"]
    return ["audit", inputs / "run", *corpora, "-o", output, "--workers", "1"]


def clean_scores(rows):
    return {row["dataset"]: round(row["clean_score"], 6) for row in rows}


def test_the_score_of_a_part_does_not_pass_for_the_whole(cli, inputs, tmp_path):
    shutil.copytree(inputs, tmp_path / "in")
    add_to_summary(tmp_path / "in" / "run", {"n-samples": {"quiz": {"original": 90, "effective": 16}}})
    cli(*arguments(tmp_path / "in", tmp_path / "out"))
    card = (tmp_path / "out" / "model-card.md").read_text()
    assert "| quiz | acc | 16 (part) |" in card and "| exam | acc | 30 |" in card and "not the whole benchmark" in card
    page = (tmp_path / "out" / "report.html").read_text()
    assert "16 items, only a part of the benchmark" in page
    assert "Only the corpus" not in page and "Only the experiment" not in page  # since nothing is left out


def test_an_audit_gives_each_clean_score_and_owns_only_its_files(cli, inputs, tmp_path):
    write(tmp_path / "out" / "notes.txt", "mine")
    rows = cli.json(*arguments(inputs, tmp_path / "out"))
    assert clean_scores(rows) == CLEAN
    assert [(row["score"], row["exposed"]) for row in rows] == [(pytest.approx(60), 11), (43.75, 4)]
    files = visible(tmp_path / "out")
    assert {"report.html", "model-card.md", "appendix.tex", "exposed-prose.csv", "notes.txt"} <= files.keys()
    assert all(word in files["model-card.md"].decode() for word in ("35.0", "25.0", "web", "sft", "prose"))

    # A corpus that was scanned needs only its name, and the card is of this audit alone.
    again = ["audit", inputs / "run", "--corpus", "sft", "-o", tmp_path / "out", "--metric", "acc_norm"]
    assert [(row["metric"], row["exposed"]) for row in cli.json(*again)] == [("acc_norm", 8), ("acc_norm", 0)]
    card = (tmp_path / "out" / "model-card.md").read_text()
    assert "web" not in card and "43.8" not in card and card.count("| quiz") == 1

    assert "8 dev or test items" in cli(*again, "--fail-on", "labelled", status=3).stderr
    write(tmp_path / "out" / "model-card.md", card + "My own words.")
    assert "so it is kept" in cli(*again, status=1).stderr


def test_killed_and_run_again_it_gives_the_same(inputs, tmp_path):
    store = Store(tmp_path / "killed.duckdb")
    command = [sys.executable, "-m", "tagleak.cli", *arguments(inputs, tmp_path / "out"), "--db", store.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("Scanning sft" in line for line in process.stderr)
        time.sleep(0.2)
        process.kill()
    corpora = {"web": inputs / "web", "sft": inputs / "sft.jsonl"}
    done = audit(store, AuditSettings(inputs / "run", corpora, tmp_path / "out", workers=1))
    assert (clean_scores(done.scores), done.problems, done.scans[0].skipped) == (CLEAN, [], 1)
    assert done.model_card.exists()


def test_an_unread_shard_clears_nothing_but_the_report_is_written(cli, inputs, tmp_path):
    write(tmp_path / "web" / "00.jsonl.gz", b"\x1f\x8b\x08\x00 cut short")
    command = ["audit", inputs / "run", "--corpus", f"web={tmp_path / 'web'}", "-o", tmp_path / "out"]
    result = cli(*command, "--fail-on", "text", "--format", "json", status=1)
    assert "00.jsonl.gz" in result.stderr and "cannot pass" in result.stderr
    assert [row["unchecked"] for row in json.loads(result.stdout)] == [30, 16]
    assert (tmp_path / "out" / "report.html").exists()
    other = cli("audit", inputs / "run", "--corpus", f"web={inputs / 'web'}", "-o", tmp_path / "out", status=1)
    assert "also has 1 shard from earlier scans" in other.stderr


def test_what_would_mislead_is_refused_before_any_scan(cli, store, inputs, tmp_path):
    output = ["-o", tmp_path / "out"]
    assert "NAME=PATH" in cli("audit", inputs / "run", "--corpus", inputs / "web", *output, status=2).stderr
    assert "would be scanned" in cli("audit", inputs / "run", "--corpus", f"all={inputs}", *output, status=2).stderr
    for model in ("one", "two"):
        write_lm_eval(tmp_path / "both" / model, "quiz", QUIZ, {"none": {"acc": RIGHT["quiz"]}}, model)
    result = cli("audit", tmp_path / "both", "--corpus", f"web={inputs / 'web'}", *output, status=2)
    assert "Give --model one of them: one, two" in result.stderr
    result = cli(*arguments(inputs, tmp_path / "out"), "--reference", "three", status=2)
    assert "No results of the reference three" in result.stderr
    assert not store.query("FROM shards")
