"""An imported score is the one that its harness printed."""

import zipfile

import pytest

from tagleak.core import Store, add_datasets
from tagleak.core.errors import InputError, TagleakError
from tagleak.harness import import_results
from tagleak.harness.importing.logs import read_logs
from tests.harness.importing.made_up_logs import (
    add_to_summary,
    made_up_docs,
    write_inspect,
    write_lighteval,
    write_lines,
    write_lm_eval,
)

DOCS = made_up_docs(10, ["art"] * 2 + ["law"] * 8)
ART, LAW = DOCS[:2], DOCS[2:]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    store = Store(folder / "quiz.duckdb")
    add_datasets(store, [write_lines(folder / "quiz" / "test.jsonl", DOCS).parent])
    return store


def scores(store, path, **options):
    """Each experiment's scores, and its main metric."""
    return [
        ({one.metric: round(one.mean, 2) for one in found.scores}, found.scores[0].metric)
        for found in import_results(store, path, "quiz", **options)
    ]


def test_rounding_errors_and_numbers_as_text_are_credits(store, tmp_path):
    values = [1.0000000000000004, -1e-17, "0.5", "True", "False"]
    samples = [{"doc": doc, "metrics": ["acc"], "acc": value} for doc, value in zip(DOCS, values, strict=False)]
    assert scores(store, write_lines(tmp_path / "samples_a.jsonl", samples), model="m") == [({"acc": 50}, "acc")]


def write_group(folder, name, art, law):
    for subject, docs, value in (("art", ART, art), ("law", LAW, law)):
        metrics = {metric: [value] * len(docs) for metric in ("acc", "acc_norm")}
        write_lm_eval(folder, f"{name}_{subject}", docs, {"none": metrics})
        add_to_summary(folder, {"n-samples": {f"{name}_{subject}": {"effective": len(docs)}}})
    # Only `acc` has weight_by_size: false.
    results = {name: {"acc,none": (art + law) / 2, "acc_norm,none": (2 * art + 8 * law) / 10}}
    add_to_summary(folder, {"results": results, "group_subtasks": {name: [f"{name}_art", f"{name}_law"]}})


def test_each_metric_of_an_lm_eval_group_is_weighed_as_its_summary_has_it(store, tmp_path):
    write_group(tmp_path, "quiz", 1, 0)
    add_to_summary(tmp_path, {"config": {"model_args": "pretrained=theirs,revision=step1000"}})
    assert scores(store, tmp_path) == [({"acc": 50, "acc_norm": 20}, "acc")]
    plain, weighted = (import_results(store, tmp_path, "quiz", metric=name)[0] for name in ("acc", "acc_norm"))
    assert (plain.details["mean_of_subtasks"], weighted.details["mean_of_subtasks"]) == (True, False)
    assert plain.details["checkpoint"] == "step1000"
    query = "SELECT DISTINCT subtask FROM predictions WHERE experiment = ? ORDER BY ALL"
    assert [row["subtask"] for row in store.query(query, [plain.experiment])] == ["quiz_art", "quiz_law"]


def test_two_groups_on_the_same_items_are_not_mixed(store, tmp_path):
    # By name, the second group's files lie between those of the first.
    write_group(tmp_path, "quiz", 1, 1)
    write_group(tmp_path, "quiz_cloze", 0, 0)
    add_to_summary(tmp_path, {"results": {"all": {"acc,none": 0.5}}, "group_subtasks": {"all": ["quiz", "quiz_cloze"]}})
    assert [found["acc"] for found, _ in scores(store, tmp_path)] == [100, 0]


def test_a_score_that_is_no_mean_of_its_items_is_left_out(store, tmp_path):
    write_lm_eval(tmp_path, "quiz", DOCS, {"none": {"middle": [1] * 7 + [0] * 3, "percent": [1] * 4 + [0] * 6}})
    results = {"quiz": {"middle,none": 1, "percent,none": 40}}
    add_to_summary(tmp_path, {"results": results, "n-samples": {"quiz": {"effective": 10}}})
    assert scores(store, tmp_path) == [({"percent": 40}, "percent")]


def test_lighteval_takes_the_plain_mean_of_subjects_with_the_same_shots(store, tmp_path):
    for shots, art, law in ((0, 1, 0), (5, 0.5, 0)):
        write_lighteval(tmp_path, ART, [art] * 2, task=f"quiz:art|{shots}")
        write_lighteval(tmp_path, LAW, [law] * 8, task=f"quiz:law|{shots}")
    assert scores(store, tmp_path) == [({"em": 50}, "em"), ({"em": 25}, "em")]


def test_lighteval_has_a_row_for_each_kind_of_metric(store, tmp_path, caplog):
    values = [{"em": 1, "acc": None}] * 10 + [{"em": None, "acc": row < 3} for row in range(10)]
    ((found, _),) = scores(store, write_lighteval(tmp_path, DOCS * 2, values))
    assert found == {"em": 100, "acc": 30}
    assert "did not join" not in caplog.text


# Three items, of which 0, 1 and 3 of four epochs are right.
EPOCHS = [["I", "C", "C"], ["I", "I", "C"], ["I", "I", "C"], ["I", "P", "I"]]


@pytest.mark.parametrize(
    ("reducer", "credits"),
    [
        ("pass_at_4", [0, 1, 1]),
        ("pass_at_2", [0, 0.5, 1]),
        ("pass_k_2", [0, 0, 0.5]),
        ("at_least_2", [0, 0, 1]),
        ("max", [0, 1, 1]),
        ("median", [0, 0.25, 1]),
        ("mode", [0, 0, 1]),
    ],
)
def test_inspects_epochs_are_reduced_as_its_log_says(tmp_path, reducer, credits):
    (log,) = read_logs(write_inspect(tmp_path / "a.json", DOCS[:3], EPOCHS, [reducer]))
    assert [result.values for result in log.results] == [{0: {f"choice,{reducer}": credit}} for credit in credits]


def test_inspects_own_reductions_and_headline_count(store, tmp_path):
    reductions = [
        {"scorer": "choice", "reducer": "mine", "samples": [{"sample_id": n, "value": "P"} for n in (1, 2, 3)]}
    ]
    named = [
        {"name": "choice", "scorer": "choice", "reducer": reducer, "metrics": {"accuracy": {"value": value}}}
        for reducer, value in (("mean", 0.375), ("mine", 0.5))
    ]
    summary = {
        "total_samples": 12,
        "scores": named,
        "headline": {"scorer": "choice", "score": "choice", "reducer": "mine"},
    }
    path = write_inspect(
        tmp_path / "a.eval", DOCS[:3], EPOCHS, ["mean", "mine"], results=summary, reductions=reductions
    )
    assert scores(store, path) == [({"choice,mine": 50, "choice": 37.5}, "choice,mine")]
    with pytest.raises(InputError, match="its own reducer mine"):
        scores(store, write_inspect(tmp_path / "b.eval", DOCS[:3], EPOCHS, ["mine"]))


def test_an_item_that_failed_in_an_epoch_still_weighs_as_the_others(store, tmp_path):
    path = write_inspect(tmp_path / "a.eval", DOCS[:2], [["C", "I"], [None, "I"]])
    assert scores(store, path) == [({"choice": 50}, "choice")]


def test_inspect_may_take_the_plain_mean_of_groups(store, tmp_path):
    overall = {"value": 0.5, "params": {"group_key": "subject", "all": "groups"}}
    summary = {"total_samples": 10, "scores": [{"name": "choice", "scorer": "choice", "metrics": {"all": overall}}]}
    path = write_inspect(tmp_path / "a.json", DOCS, [["C"] * 2 + ["I"] * 8], results=summary)
    assert scores(store, path) == [({"choice": 50}, "choice")]


def test_a_damaged_member_of_an_archive_is_refused(tmp_path):
    path = write_inspect(tmp_path / "a.eval", DOCS[:1], [["C"]])
    with zipfile.ZipFile(path) as archive:
        checksum = archive.getinfo("header.json").CRC.to_bytes(4, "little")
    path.write_bytes(path.read_bytes().replace(checksum, bytes(4)))
    with pytest.raises(TagleakError, match="is damaged"):
        list(read_logs(path))


@pytest.mark.parametrize(
    ("name", "dataset", "expected"),
    [
        ("just-over-one", "faults/results/questions", {"acc": 52.5}),
        ("mean-of-subjects", "faults/results/questions", {"em": 50}),
        ("two-rows-an-item", "faults/results/questions", {"em": 100, "acc": 0}),
        ("unweighted-group", "data/benchmarks/mmlu", {"acc": 50}),
    ],
)
def test_results_that_once_went_wrong(shared_data, tmp_path, name, dataset, expected):
    store, shared = Store(tmp_path / "faults.duckdb"), shared_data.parent
    (found,) = import_results(store, shared / "faults" / "results" / name, str(shared / dataset))
    assert {one.metric: one.mean for one in found.scores} == pytest.approx(expected)
