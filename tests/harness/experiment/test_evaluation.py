"""The eval and tag commands, from flags to views."""

import shutil
import subprocess
import sys

import pytest
from scipy.stats import sem

from tagleak.harness.experiment import engines

POS = ["--dataset", "toy", "--task", "pos"]


@pytest.fixture
def tagged_sentences(monkeypatch):
    """Counts the sentences that a model tags, and interrupts after `limit` of them."""
    true, count = engines.tag_sentences, {"sentences": 0, "limit": None}

    def counting(*arguments):
        for result in true(*arguments):
            if count["sentences"] == count["limit"]:
                raise KeyboardInterrupt
            count["sentences"] += 1
            yield result

    monkeypatch.setattr(engines, "tag_sentences", counting)
    return count


def test_baselines_need_no_torch(store, toy):
    script = "import sys; sys.modules['torch'] = None; from tagleak.cli.main import main; main()"
    models = ["--model", "majority", "--model", "word-majority", "-k", "1", "-k", "2"]
    subprocess.run([sys.executable, "-c", script, "eval", *POS, *models, "--db", store.path], check=True)
    # PROPN is the commonest train label, and none of the three unseen test words has it.
    assert store.query("SELECT model, k, runs, round(mean * 19 / 100) AS right FROM scores ORDER BY model") == [
        {"model": "majority", "k": None, "runs": 1, "right": 5},
        {"model": "word-majority", "k": None, "runs": 1, "right": 16},
    ]


def test_a_grid_stores_the_datasets_own_labels(cli, store, toy, tiny_folder):
    grid = ["-k", 0, "-k", 2, "--label-set", "original", "--label-set", "proxy", "--runs", 3]
    rows = cli.json("eval", "--model", tiny_folder, "--dataset", "toy", "--task", "ner", *grid)
    assert [(row["k"], row["label_set"]) for row in rows if row["metric"] == "f1"] == [
        (0, "original"),
        (0, "proxy"),
        (2, "original"),
        (2, "proxy"),
    ]
    for row in rows:
        query = "SELECT score FROM run_scores WHERE experiment = ? AND metric = ?"
        scores = [run["score"] for run in store.query(query, [row["experiment"], row["metric"]])]
        assert (row["runs"], row["mean"], row["se"]) == pytest.approx(
            (3, sum(scores) / 3, sem(scores) if row["k"] else None)
        )
    for row in store.query("FROM predictions"):
        assert set(row["predicted"]) <= {"O", "B-PER", "I-PER", "B-LOC", "I-LOC"}
        for previous, label in zip(["O", *row["predicted"]], row["predicted"], strict=False):
            assert not label.startswith("I-") or previous[2:] == label[2:]
    assert store.query("SELECT DISTINCT shown FROM experiment_labels WHERE label = 'I-LOC' ORDER BY 1") == [
        {"shown": "I-12"},
        {"shown": "I-LOC"},
    ]
    assert len(store.query("FROM demonstrations")) == 2 * 3 * 2


def test_an_interrupted_run_resumes_and_finished_work_is_shared(
    cli, store, toy, toy_folder, tiny_folder, tagged_sentences
):
    options = ["eval", "--model", tiny_folder, *POS, "-k", 4]
    tagged_sentences["limit"] = 8
    cli(*options, "--runs", 2, status=130)
    assert len(store.query("FROM predictions")) == 8 and not store.query("FROM scores")
    tagged_sentences["limit"] = None
    resumed = cli.json(*options, "--runs", 2)
    assert "already complete" in cli(*options, "--runs", 2).stderr
    cli(*options, "--runs", 1, "--limit", 3)
    assert tagged_sentences["sentences"] == 12
    unbroken = ["--db", store.path.with_stem("unbroken")]
    cli("data", "add", toy_folder, *unbroken)
    assert cli.json(*options, "--runs", 2, *unbroken) == resumed


def test_whatever_changes_the_result_is_other_work(cli, store, toy, tiny_folder, tmp_path, tagged_sentences):
    model = shutil.copytree(tiny_folder, tmp_path / "model")
    options = ["eval", "--model", model, "--dataset", "toy", "--task", "ner", "-k", 1, "--runs", 1, "--limit", 1]
    variants = [[], ["--dtype", "bf16"], ["--delimiter", "space"], ["--tags-only"], ["--no-bio"], ["--unconstrained"]]
    for variant in variants:
        cli(*options, *variant)
    weights = bytearray((model / "model.safetensors").read_bytes())
    weights[-4] ^= 1
    (model / "model.safetensors").write_bytes(weights)
    cli(*options)
    assert tagged_sentences["sentences"] == len(store.query("FROM experiments")) == 7


def test_results_go_when_their_dataset_does(cli, store, toy):
    cli("eval", "--model", "majority", *POS)
    cli("data", "remove", "toy")
    assert not store.query("FROM experiments") and not store.query("FROM predictions")


def test_show_prompt(cli, toy, tmp_path):
    (tmp_path / "demos").write_text("4\n0\n")
    (tmp_path / "sample").write_text("2\n")
    indices = ["--demo-indices", tmp_path / "demos", "--eval-indices", tmp_path / "sample", "--runs", 1]
    assert cli("eval", "--model", "any", *POS, "-k", 1, "--label-set", "words", *indices, "--show-prompt").stdout == (
        " Context: Eve runs home .\nTagged: Eve_proper noun runs_verb home_noun ._punctuation\n"
        "Context: # birds\nTagged: #_\n"
    )


def test_demonstrations_come_from_another_dataset_or_avoid_the_sample(
    cli, store, toy, toy_folder, tiny_folder, tmp_path
):
    (tmp_path / "alone").mkdir()
    shutil.copy(toy_folder / "test.txt", tmp_path / "alone")
    options = ["eval", "--model", tiny_folder, "--task", "pos", "-k", 2, "--limit", 3]
    assert "--demo-dataset" in cli(*options, "--dataset", tmp_path / "alone", status=2).stderr
    cli(*options, "--dataset", "alone", "--demo-dataset", "toy")
    assert store.query("SELECT DISTINCT dataset FROM demonstrations") == [{"dataset": "toy"}]
    cli(*options, "--dataset", "toy", "--split", "train")
    assert not store.query("FROM demonstrations JOIN predictions USING (experiment, position) WHERE split = 'train'")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dataset", "toy"], "pos, ner"),
        (["--dataset", "toy", "--task", "chunk"], "pos, ner"),
        ([*POS, "--split", "dev"], "train, test"),
        ([*POS, "-k", -1], "at least 0"),
        ([*POS, "-k", 1, "--label-set", "wrds"], "proxy, words"),
        ([*POS, "--delimiter", "|"], "space"),
        ([*POS, "--token-budget", 5], "--api-base"),
        ([*POS, "--api-base", "localhost"], "full address"),
        ([*POS, "--sample", "exposed"], "--corpus"),
    ],
)
def test_wrong_usage_names_what_exists(cli, toy, options, message):
    assert message in cli("eval", "--model", "any", *options, status=2).stderr


def test_a_question_benchmark_is_neither_tagged_nor_probed(cli, tiny_folder, tmp_path):
    (tmp_path / "quiz.jsonl").write_text('{"question": "What is two and two?", "answer": "4"}\n')
    options = ["--model", tiny_folder, "--dataset", tmp_path / "quiz.jsonl"]
    assert "tagleak score RESULTS --dataset" in cli("eval", *options, status=2).stderr
    assert "question benchmark, which has no trees" in cli("probe", "train", *options, status=1).stderr


def test_an_unknown_dataset_names_those_that_exist(cli, toy):
    assert "toy" in cli("eval", "--model", "majority", "--dataset", "other", status=1).stderr


def test_tag_gives_the_labels_that_eval_stores(cli, store, toy, tiny_folder):
    options = ["--model", tiny_folder, *POS, "-k", 2]
    cli("eval", *options, "--runs", 1)
    stored = store.query("SELECT words, predicted AS labels FROM predictions ORDER BY position")
    text = "\ufeff" + "\r\n\r\n".join(" ".join(row["words"]).replace(" .", ".") for row in stored)
    assert cli.json("tag", *options, input=text) == stored
