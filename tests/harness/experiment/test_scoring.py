"""Scores against seqeval and scipy, and prediction files in and out."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

from tagleak.harness import score_file
from tagleak.harness.experiment.scoring import compare

BIO = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
SAMPLE = "Ann B-PER I-PER\nLee I-PER I-PER\n# O O\n\nin O B-LOC\nRome B-LOC I-LOC\n"


@given(st.lists(st.tuples(st.sampled_from(BIO), st.sampled_from(BIO))))
def test_spans_are_counted_as_seqeval_counts_them(pairs):
    gold, predicted = [label for label, _ in pairs], [label for _, label in pairs]
    true, found = set(get_entities(gold)), set(get_entities(predicted))
    ours = compare(gold, predicted, by_spans=True)
    assert list(map(len, (ours.gold_items, ours.predicted_items, ours.correct_items))) == list(
        map(len, (true, found, true & found))
    )


def test_the_views_equal_seqeval(cli, store, toy, tmp_path):
    generator = random.Random(3)
    gold = [[ner for _, _, ner in sentence] for sentence in toy]
    predicted = [[generator.choice([label, label, *BIO[:3]]) for label in labels] for labels in gold]
    lines = [
        "".join(f"{row[0]} {label}\n" for row, label in zip(*pair, strict=True))
        for pair in zip(toy, predicted, strict=True)
    ]
    (tmp_path / "out").write_text("\n".join(lines))
    scores = {
        row["metric"]: row["mean"] for row in cli.json("score", tmp_path / "out", "--dataset", "toy", "--model", "mine")
    }
    expected = classification_report(gold, predicted, output_dict=True, zero_division=0)
    assert 0 < scores["f1"] < 100
    for label, row in {"micro avg": scores, **{row["label"]: row for row in store.query("FROM label_scores")}}.items():
        theirs = [100 * expected[label][metric] for metric in ("precision", "recall", "f1-score")]
        assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(theirs)
    assert store.query("SELECT 200 * sum(correct) / sum(gold_count + predicted_count) AS f1 FROM predictions") == [
        {"f1": pytest.approx(scores["f1"])}
    ]
    cli("export", "-o", tmp_path / "again")
    assert cli.json("score", tmp_path / "again")[0]["f1"] == pytest.approx(scores["f1"])


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        re.sub(r"(\S+)", r'"\1"', SAMPLE),
        "\ufeff" + SAMPLE.replace("\n", " \r\n"),
        SAMPLE.replace(" ", "\t").replace("Rome", "New York").replace("\n\n", "\n\t\t\n\n"),
        "-DOCSTART- O O\n\n# sent_id = 1\n# a = b c d\n" + SAMPLE.replace(" ", "   "),
        "word gold predicted\n" + SAMPLE.replace("Lee", "Le\u00a0e"),
        "# Exported: 2022-01-17\nA title\n\nword gold pred\n" + SAMPLE,
        "Token Predicted Gold\n" + re.sub(r"(\S+) (\S+) (\S+)", r"\1 \3 \2", SAMPLE),
        "y_pred y_true word remark\n" + re.sub(r"(\S+) (\S+) (\S+)", r"\3 \2 \1 checked", SAMPLE),
    ],
)
def test_a_file_as_people_save_it(tmp_path, text):
    (tmp_path / "out").write_bytes(text.encode())
    overall = score_file(tmp_path / "out")[0]
    assert (overall.accuracy, overall.gold, overall.predicted, overall.correct, overall.f1) == (40, 2, 2, 1, 50)


def test_pos_labels_are_not_scored_as_spans(tmp_path):
    (tmp_path / "out").write_text("a NOUN NOUN\nb NOUN NOUN\nc INTJ _\nd SYM NOUN\n")
    overall, *labels = score_file(tmp_path / "out")
    assert (overall.accuracy, overall.gold) == (50, 4)
    assert [(one.label, one.recall) for one in labels] == [("INTJ", 0), ("NOUN", 100), ("SYM", 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "each line needs"),
        ("a O\n", "each line needs"),
        (SAMPLE + "x O\n", "line 7"),
        (SAMPLE + "x O b-per\n", "line 7"),
    ],
)
def test_a_bad_file_is_refused(cli, tmp_path, text, message):
    (tmp_path / "out").write_text(text)
    assert message in cli("score", tmp_path / "out", status=1).stderr


def test_conllevals_own_example(cli, shared_data):
    overall = cli.json("score", shared_data / "conlleval" / "output.txt")[0]
    assert (overall["gold"], overall["predicted"], overall["correct"]) == (459, 539, 371)
    assert (round(overall["f1"], 2), round(overall["accuracy"], 2)) == (74.35, 84.08)


def test_gold_labels_in_the_last_column_are_not_imported_as_predictions(cli, store, toy, tmp_path):
    (tmp_path / "out").write_text("word pred gold\nAnn O B-PER\nends O O\n")
    cli("score", tmp_path / "out", "--dataset", "toy", "--model", "mine", "--task", "ner")
    assert store.query("SELECT predicted FROM predictions") == [{"predicted": ["O", "O"]}]


def test_some_sentences_in_another_scheme_are_imported_with_a_warning(cli, store, toy, tmp_path):
    (tmp_path / "out").write_text("Ann S-PER\nends O\n\nBob B-PER\nLee E-PER\nsleeps O\n. O\n")
    result = cli("score", tmp_path / "out", "--dataset", "toy", "--model", "mine")
    assert "2 of the 6" in result.stderr
    assert store.query("SELECT position FROM predictions WHERE gold = predicted ORDER BY 1") == [
        {"position": 1},
        {"position": 5},
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the DET\ndog NOUN\nruns VERB\n", "line 2: the words do not line up"),
        ("the DET\ncat NOUN\n", "found a sentence's end where its next sentence has 'runs'"),
        ("old ADJ\nfood NOUN\n\nold ADJ\nfood NOUN\n", "line 4"),
        ("the DT\ncat NN\nruns VBZ\n", "no pos labels"),
    ],
)
def test_predictions_that_do_not_line_up_are_refused(cli, store, toy, tmp_path, text, message):
    (tmp_path / "out").write_text(text)
    assert (
        message in cli("score", tmp_path / "out", "--dataset", "toy", "--model", "m", "--task", "pos", status=1).stderr
    )
    assert not store.query("FROM experiments")
