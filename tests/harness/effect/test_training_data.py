"""The effect of several corpora together, by the number of copies, and for a checkpoint."""

import pytest

from tagleak.core import Store, add_datasets
from tagleak.core.errors import SettingsError
from tagleak.harness import import_results, measure_effect
from tagleak.scanner import ScanSettings, scan
from tests.corpora import write_shard
from tests.harness.importing.made_up_logs import made_up_docs, write_lines, write_lm_eval
from tests.reports.made_up_study import put_in_training_order

DOCS = made_up_docs(80)
RIGHT = [int(row % 2 == 0 or 12 <= row < 36) for row in range(80)]
# In web, 0 to 11 stand once, 12 to 23 twice and 24 to 35 nine times, each in a document of its own.
WEB = [row for row in range(36) for _ in range((1, 2, 9)[row // 12])]
SFT = range(24, 40)


def mean(rows):
    return pytest.approx(100 * sum(RIGHT[row] for row in rows) / len(rows))


def answered(doc):
    return f"{doc['question']}\nAnswer: {doc['choices'][doc['answer']]}"


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    store = Store(folder / "a.duckdb")
    add_datasets(store, [write_lines(folder / "quiz" / "test.jsonl", DOCS).parent])
    corpora = {"web": [DOCS[row]["question"] for row in WEB], "sft": [answered(DOCS[row]) for row in SFT]}
    for name, texts in (corpora | {"skimmed": ["Nothing."]}).items():
        shard = write_shard(folder / f"{name}.jsonl", texts)
        scan(store, ScanSettings(shard, corpus=name, workers=1, labels_only=name == "skimmed"))
    import_results(store, write_lm_eval(folder / "run", "quiz", DOCS, {"none": {"acc": RIGHT}}), "quiz")
    return store


@pytest.fixture
def store(scanned, tmp_path):
    (tmp_path / "a.duckdb").write_bytes(scanned.path.read_bytes())
    return Store(tmp_path / "a.duckdb")


def sizes(effects):
    return {effect.level: effect.sentences for effect in effects}


def test_an_item_is_exposed_in_any_corpus_and_clean_only_in_all(store, cli, tmp_path):
    result = cli("effect", "--model", "theirs", "--corpus", "web", "--corpus", "sft")
    assert "on the 40 that are not exposed in sft + web" in result.stderr and "sft + web" in result.stdout
    both = measure_effect(store, "theirs", ["sft", "web", "sft"])
    assert sizes(both) == {"exposed": 40, "unexposed": 40, "labelled": 16, "text": 24, "clean": 40}
    assert (both[1].score, both[1].corpora) == (mean(range(40, 80)), ("sft", "web"))
    assert measure_effect(store, "theirs", "web")[1].score == mean(range(36, 80))
    partly = sizes(measure_effect(store, "theirs", ["web", "skimmed"]))
    assert partly == {"exposed": 36, "unexposed": 44, "text": 36, "unchecked": 44}

    scan(store, ScanSettings(write_shard(tmp_path / "more.jsonl", [DOCS[79]["question"]]), corpus="sft", workers=1))
    assert [row["corpus"] for row in store.run("queries/clean-scores")] == ["skimmed + web", "web"]


def test_the_gap_is_given_by_the_copies_in_all_the_corpora(store):
    rows = {one.copies: one for one in measure_effect(store, "theirs", ["web", "sft"], by_copies=True) if one.copies}
    members = {"1": [*range(12), *range(36, 40)], "2-9": range(12, 24), "10+": range(24, 36)}
    assert {name: (row.sentences, row.score) for name, row in rows.items()} == {
        name: (len(own), mean(own)) for name, own in members.items()
    }
    assert rows["1"].gap_low < 0 < rows["1"].gap_high and min(rows["2-9"].gap_low, rows["10+"].gap_low) > 0
    assert len(store.query("FROM leak_effect_by_copies")) == 3
    assert len(store.query("FROM leak_effect WHERE level = 'exposed'")) == 1


def test_a_checkpoint_counts_only_the_copies_that_it_had_seen(store):
    with pytest.raises(SettingsError, match="--tokens-per-step"):
        measure_effect(store, "theirs", "web", step=100)
    put_in_training_order(store, "web")
    early = measure_effect(store, "theirs", "web", step=1500, by_copies=True)  # 15 documents: items 0 to 13
    assert sizes(early[:4]) == {"exposed": 14, "unexposed": 66, "text": 14, "clean": 66}
    assert (early[1].score, early[1].step) == (mean(range(14, 80)), 1500)
    assert [(one.copies, one.sentences, one.gap is None) for one in early[4:]] == [("1", 13, False), ("2-9", 1, True)]
    assert measure_effect(store, "theirs", "web")[0].sentences == 36
    assert measure_effect(store, "theirs", ["web", "sft"], step=1500)[0].sentences == 14 + len(SFT)

    put_in_training_order(store, "sft")
    with pytest.raises(SettingsError, match="--step-corpus"):
        measure_effect(store, "theirs", ["web", "sft"], step=1500)
    assert measure_effect(store, "theirs", ["web", "sft"], step=1400, step_corpus="sft")[0].sentences == 38


@pytest.mark.parametrize(("revision", "exposed"), [("step500", 5), ("stage2-step500", 36), ("checkpoint-500", 36)])
def test_a_revision_gives_the_step_only_if_it_is_named_like_one(store, revision, exposed):
    put_in_training_order(store, "web")
    with store.writing() as connection:
        connection.execute("UPDATE private.experiments SET checkpoint = ?", [revision])
    assert measure_effect(store, "theirs", "web")[0].sentences == exposed


def test_the_clean_score_is_a_mean_of_subtasks_where_the_score_is(store):
    with store.writing() as connection:
        connection.execute("""
            UPDATE private.experiments SET averaged_metrics = ['acc'];
            UPDATE private.predictions SET subtask = if(position < 36, 'a', if(position < 39, 'b', 'c'));
        """)
    unexposed = measure_effect(store, "theirs", "web")[1]
    # Subtask a is exposed whole. Of b, 2 of 3 are right, and of c 20 of 41.
    assert unexposed.score == pytest.approx(100 * (2 / 3 + 20 / 41) / 2)
    assert "2 of the 3 subtasks" in unexposed.note
