"""From another harness's results to the clean score."""

import pytest

from tagleak.core import Store, add_datasets, run_query
from tagleak.core.errors import SettingsError, TagleakError
from tagleak.harness import export_predictions, import_results, measure_effect
from tagleak.scanner import ScanSettings, scan
from tests.harness.importing.made_up_logs import (
    made_up_docs,
    write_inspect,
    write_lighteval,
    write_lines,
    write_lm_eval,
)

DOCS, FOREIGN = (docs := made_up_docs(210, ("botany", "law")))[:200], docs[200:]
# The first 80 items leak. Each subject has 8 of every 10 right there, and 5 of 10 elsewhere.
RIGHT = [float(row // 2 % 10 < (8 if row < 80 else 5)) for row in range(200)]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    store = Store(folder / "quiz.duckdb")
    add_datasets(store, [write_lines(folder / "quiz" / "test.jsonl", DOCS).parent])
    texts = [{"text": "\n".join([doc["question"], *doc["choices"]])} for doc in DOCS[:80]]
    scan(store, ScanSettings([write_lines(folder / "leak.jsonl", texts)], corpus="web", workers=1))
    return store


def credits(store, evaluation):
    query = "SELECT credit FROM predictions WHERE experiment = ? ORDER BY run, position"
    return [row["credit"] for row in store.query(query, [evaluation.experiment])]


def test_a_run_with_subjects_gives_its_clean_score_and_gap(store, cli, tmp_path):
    for start, subject in enumerate(["botany", "law"]):
        scores = {"none": {"acc": RIGHT[start::2], "acc_norm": [1.0] * 100}}
        write_lm_eval(tmp_path / "run", f"quiz_{subject}", DOCS[start::2], scores)
    write_lm_eval(tmp_path / "run", "other", FOREIGN, {"none": {"acc": [1.0] * 10}})
    result = cli("score", tmp_path / "run", "--dataset", "quiz", "--format", "csv")
    assert "Left out: 10 results of other" in result.stderr
    assert "reported" not in result.stderr
    (again,) = import_results(store, tmp_path / "run", "quiz")
    assert again.experiment in result.stdout
    assert [(one.metric, one.main, one.mean) for one in again.scores] == [("acc", True, 62), ("acc_norm", False, 100)]
    assert (credits(store, again), again.details["harness_task"]) == (RIGHT, "lm-eval quiz")

    result = cli("effect", "--model", "theirs", "--corpus", "web")
    assert "the clean score is 50.0, on the 120 that are not exposed" in result.stderr
    assert "botany" in result.stdout
    (row,) = (row for row in run_query(store, "clean-scores").to_pylist() if row["model"] == "theirs")
    assert (row["score"], row["clean_score"], row["exposed"], row["not_found"]) == (62, 50, 80, 120)
    assert 10 < row["gap_low"] < row["gap"] == pytest.approx(30, abs=1)
    effects = measure_effect(store, "theirs", "web", by_subject=True)
    scores = {(one.subject, one.sentences): one.score for one in effects if one.level == "exposed"}
    assert scores == {(None, 80): 80, ("botany", 40): 80, ("law", 40): 80}
    with pytest.raises(SettingsError, match="has no tags"):
        export_predictions(store, again.experiment)


def test_epochs_are_runs_and_a_reference_explains_easy_items(store, tmp_path, caplog):
    grades = ["C" if right else "I" for right in RIGHT]
    (inspected,) = import_results(store, write_inspect(tmp_path / "a.eval", DOCS, [grades, ["P"] * 200]), "quiz")
    assert credits(store, inspected) == RIGHT + [0.5] * 200
    assert (inspected.scores[0].mean, inspected.scores[0].se, inspected.scores[0].runs) == pytest.approx((56, 6, 2))
    (light,) = import_results(store, write_lighteval(tmp_path, DOCS + FOREIGN, RIGHT + [1.0] * 10), "quiz")
    assert credits(store, light) == RIGHT
    assert "10 of the 210 results of quiz|0 did not join" in caplog.text
    alone, adjusted = (measure_effect(store, "inspected", "web", reference)[0] for reference in (None, "org/light"))
    assert alone.gap_low > 0
    assert (adjusted.covariate, adjusted.gap) == ("org/light", pytest.approx(0, abs=0.5))


def test_runs_models_and_filters_are_never_mixed(store, tmp_path):
    scores = {"strict": {"em": [1, 0]}, "loose": {"em": [1, 1]}}
    for task, model in [("plain", "one"), ("reasoned", "one"), ("plain", "two")]:
        write_lm_eval(tmp_path / model, task, DOCS[:2], scores, model)
    found = [(one.details["model"], one.details["harness_task"]) for one in import_results(store, tmp_path, "quiz")]
    assert found == [("one", "lm-eval plain"), ("one", "lm-eval reasoned"), ("two", "lm-eval plain")]
    (loose,) = import_results(store, tmp_path, "quiz", model="two", filter="loose")
    assert [(one.metric, one.main, one.mean) for one in loose.scores] == [("em,loose", True, 100)]
    with pytest.raises(SettingsError, match="name one: one, two"):
        import_results(store, tmp_path, "quiz", model="both")


def test_what_cannot_be_imported_is_explained(store, cli, tmp_path):
    nameless = write_lm_eval(tmp_path / "a", "quiz", DOCS[:1], {"none": {"acc": [1]}}, model=None)
    assert "Give --model" in cli("score", nameless, "--dataset", "quiz", status=2).stderr
    assert "Give --model" in cli("score", nameless, status=2).stderr
    with pytest.raises(TagleakError, match="None of the 10 results of other joins an item of quiz"):
        import_results(store, write_lm_eval(tmp_path / "b", "other", FOREIGN, {"none": {"acc": [1] * 10}}), "quiz")


def test_real_logs_have_their_harnesss_scores(shared_data, tmp_path):
    store, results = Store(tmp_path / "real.duckdb"), shared_data / "results"
    add_datasets(store, [shared_data / "benchmarks" / "arc"])
    (evaluation,) = import_results(store, results, "arc")
    assert {one.metric: one.mean for one in evaluation.scores} == pytest.approx({"acc": 10, "acc_norm": 10})
    assert (evaluation.details["model"], evaluation.details["sentences"]) == ("EleutherAI/pythia-70m", 20)
