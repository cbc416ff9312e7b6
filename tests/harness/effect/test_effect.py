"""`tagleak effect`, from a real scan to the clean score."""

import subprocess
import sys

import numpy as np
import pytest

from tagleak.core.datasets import add_datasets
from tests.reports.made_up_study import DATASET, noisy, store_experiment, write_leak

LEAKED = range(36)  # the first 12 of the 24 test documents


@pytest.fixture
def scan(store, cli, treebank, tmp_path):
    add_datasets(store, [treebank])

    def run(positions, labelled=(), name="shard", flags=()):
        shard = write_leak(store, tmp_path / f"{name}.jsonl", positions, labelled)
        cli("scan", shard, "--corpus", "web", "--workers", 1, *flags)

    return run


def levels(cli, *flags, model="made-up"):
    return {row["level"]: row for row in cli.json("effect", "--model", model, "--corpus", "web", *flags)}


def plain_score(store, experiment, positions):
    rows = store.query("FROM predictions WHERE experiment = ?", [experiment])
    runs = [[row for row in rows if row["run"] == run and row["position"] in positions] for run in range(3)]
    sums = [
        [sum(row[key] for row in run) for key in ("correct", "gold_count", "predicted_count")] for run in runs if run
    ]
    return np.mean([200 * correct / (gold + predicted) for correct, gold, predicted in sums])


@pytest.mark.parametrize("task", ["pos", "chunk"])
def test_a_leak_that_helps_is_caught_and_one_that_does_not_is_not(store, cli, scan, task):
    scan(LEAKED, labelled=range(6))
    experiment = store_experiment(store, noisy(0.6, LEAKED, 0.9), task=task)
    store_experiment(store, noisy(0.6), model="honest", task=task)
    rows, strongest = levels(cli), "labelled" if task == "pos" else "annotated"
    sizes = {"exposed": (36, 12), "unexposed": (36, 12), strongest: (6, 2), "text": (30, 10)}
    sizes |= {"too_short": (2, 2), "clean": (34, 12)}
    assert {level: (row["sentences"], row["documents"]) for level, row in rows.items()} == sizes
    for level, positions in {"exposed": LEAKED, "unexposed": range(36, 72), strongest: range(6)}.items():
        assert rows[level]["score"] == pytest.approx(plain_score(store, experiment, positions))
    assert 0 < rows["exposed"]["gap_low"] < rows["exposed"]["gap"] < rows["exposed"]["gap_high"]
    (row,) = store.run("queries/clean-scores")
    assert (row["too_short"], row["not_found"], row["not_found_score"]) == (2, 34, rows["clean"]["score"])
    assert rows[strongest]["gap_low"] is None
    assert "there are 2 and 12" in rows[strongest]["note"]
    assert {row["model"] for row in store.query("FROM leak_effect")} == {"made-up"}  # nothing links the other one
    honest = levels(cli, model="honest")["exposed"]
    assert honest["gap_low"] < 0 < honest["gap_high"]


@pytest.mark.parametrize("protocol", [{}, {"task": "ner"}, {"vary_sample": True, "sample_size": 20}])
def test_with_no_leak_the_clean_score_is_the_score(store, cli, scan, protocol):
    scan(())
    store_experiment(store, noisy(0.8), **protocol)
    rows = levels(cli)
    assert rows["unexposed"]["score"] == pytest.approx(store.query("FROM scores WHERE main")[0]["mean"], abs=1e-9)
    assert (rows["exposed"]["sentences"], rows["exposed"]["score"], rows["exposed"]["gap"]) == (0, None, None)


def test_unchecked_sentences_stay_in_the_clean_score_with_a_warning(store, cli, scan):
    scan((), labelled=range(6), flags=["--labels-only"])
    store_experiment(store, noisy(0.8))
    said = cli("effect", "--model", "made-up", "--corpus", "web").stderr
    assert "unchecked, and count in the clean score" in said
    assert "on the 66 that are not exposed in web. Too short to tell: 5. Not checked: 61." in said
    rows = levels(cli)
    assert [rows[level]["sentences"] for level in ("unexposed", "too_short", "unchecked")] == [66, 5, 61]
    (row,) = store.run("queries/clean-scores")
    assert (row["clean_score"], row["not_found"], row["not_found_score"]) == (rows["unexposed"]["score"], 0, None)
    assert row["gap"] is not None


def test_rows_go_when_their_inputs_change(store, cli, scan):
    scan(range(3))
    store_experiment(store, noisy(0.8))
    first = levels(cli)
    assert levels(cli) == first
    scan(range(3, 9), name="second")
    assert store.query("FROM leak_effect") == []
    assert levels(cli)["exposed"]["sentences"] == 9
    assert len(store.query("FROM private.leak_effects WHERE copies = ''")) == len(first)
    cli("data", "remove", DATASET)
    assert store.query("FROM leak_effect") == []


def test_a_reference_model_explains_what_the_baseline_cannot(store, cli, scan):
    scan(LEAKED)
    easy = {*range(27), *range(36, 45)}  # most leaked documents, and a few others

    def tag(gold, position, teaching, generator):
        return gold if position in easy else [label if index % 2 else None for index, label in enumerate(gold)]

    store_experiment(store, noisy(0.5, easy, 0.95))
    store_experiment(store, tag, model="reference")
    store_experiment(store, tag, model="partial", limit=10)
    by_baseline, by_reference = levels(cli)["exposed"], levels(cli, "--reference", "reference")["exposed"]
    assert (by_baseline["covariate"], by_reference["covariate"]) == ("word-majority", "reference")
    assert by_baseline["gap"] > 15
    assert by_reference["gap_low"] < 0 < by_reference["gap_high"] < 10
    command = ("effect", "--model", "made-up", "--corpus", "web", "--reference")
    assert "lacks some sentences" in cli(*command, "partial", status=1).stderr
    assert "its own reference" in cli(*command, "made-up", status=2).stderr


def test_unknown_names_and_unfinished_work_are_explained(store, cli, scan):
    scan(LEAKED)
    store_experiment(store, noisy(0.8), skip=1)
    assert "The corpora are: web" in cli("effect", "--model", "made-up", "--corpus", "pile", status=1).stderr
    assert "The models are: made-up" in cli("effect", "--model", "gpt", "--corpus", "web", status=1).stderr
    assert "is finished" in cli("effect", "--model", "made-up", "--corpus", "web", status=1).stderr


def test_imported_predictions_need_no_torch_no_train_split_and_no_documents(store, cli, scan, treebank, tmp_path):
    scan(LEAKED)
    folder = tmp_path / "bare"
    folder.mkdir()
    lines = (treebank / "sample-test.conllu").read_text().splitlines()
    (folder / "test.conllu").write_text("".join(f"{line}\n" for line in lines if not line.startswith("#")))
    cli("data", "add", folder)
    scan(LEAKED, name="again")
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    (tmp_path / "out.txt").write_text("".join(f"{row[1]} {row[3]} NOUN\n" if row[0] else "\n" for row in rows))
    cli("score", tmp_path / "out.txt", "--dataset", "bare", "--task", "pos", "--model", "theirs")
    program = "import sys; sys.modules['torch'] = None; from tagleak.cli.main import main; main()"
    command = [sys.executable, "-c", program, "effect", "--model", "theirs", "--corpus", "web", "--db", store.path]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    assert "adjusted for length alone" in result.stderr
    assert "observational" in result.stderr
    (row,) = store.query("FROM leak_effect WHERE level = 'exposed'")
    assert (row["sentences"], row["documents"], row["covariate"]) == (36, 2, "none")  # blocks of 20
    cli("report", "-o", tmp_path / "report.json")
    assert "theirs reaches" in (tmp_path / "report.json").read_text()
