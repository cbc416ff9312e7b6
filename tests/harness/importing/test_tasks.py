"""Benchmarks by name, with the real lm-evaluation-harness on task files of our own and its dummy model."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tagleak.core import Store, list_datasets
from tagleak.harness import add_from_results, import_results
from tests.harness.importing.made_up_logs import made_up_docs, write_lines

DOCS = made_up_docs(30)
CHOICE = {"output_type": "multiple_choice", "doc_to_text": "Q: {{question}}\nA:", "doc_to_choice": "choices"}
CHOICE |= {"doc_to_target": "answer", "metric_list": [{"metric": "acc"}]}
TASKS = {
    "exam_art": (DOCS[:4], CHOICE),
    "exam_law": (DOCS[4:18], CHOICE | {"num_fewshot": 2, "fewshot_split": "test"}),
    "cloze": (
        [{"text": f"{doc['question']}\n\nIt is {doc['choices'][0]}"} for doc in DOCS[18:24]],
        {"output_type": "loglikelihood", "num_fewshot": 1, "fewshot_split": "test", "metric_list": [{"metric": "acc"}]}
        | {"doc_to_text": "{{text.split(' ')[:-1]|join(' ')}}", "doc_to_target": "{{' '+text.split(' ')[-1]}}"},
    ),
    "riddles": (  # no field has a usual name
        [{"x": doc["question"], "y": doc["choices"][:2]} for doc in DOCS[24:]],
        {"doc_to_text": "{{x}}", "doc_to_target": "{{y}}", "metric_list": [{"metric": "exact_match"}]},
    ),
}
# In a process of its own, since the harness sets seeds and reads its environment as it is imported.
PROGRAM = """
import lm_eval
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from tagleak.cli.main import main

tracker, manager = EvaluationTracker("run"), TaskManager(include_path="tasks", include_defaults=False)
done = lm_eval.simple_evaluate(
    "dummy", "model=dummy", ["exam", "cloze", "riddles"], evaluation_tracker=tracker, task_manager=manager,
    bootstrap_iters=0, torch_random_seed=None,
)
samples = done.pop("samples")
tracker.save_results_aggregated(done, samples)
for task in samples:
    tracker.save_results_samples(task, samples[task])
main("data add --task exam --task broken,cloze --task riddles --include-path tasks --db tasks.duckdb".split())
"""


@pytest.mark.skipif(not find_spec("lm_eval"), reason="needs the tasks extra")
def test_tasks_and_their_logs_give_the_same_items_and_the_harnesss_score(store, tmp_path):
    for name, (docs, config) in (TASKS | {"broken": ([], CHOICE)}).items():
        files = {"data_files": {"test": str(write_lines(tmp_path / f"{name}.jsonl", docs))}}
        source = {"task": name, "dataset_path": "json", "dataset_kwargs": files, "test_split": "test"}
        write_lines(tmp_path / "tasks" / f"{name}.yaml", [source | config])  # JSON is YAML too
    group = {"group": "exam", "task": ["exam_art", "exam_law"]}
    group["aggregate_metric_list"] = [{"metric": "acc", "weight_by_size": False}]
    write_lines(tmp_path / "tasks" / "exam.yaml", [group])
    environment = os.environ | {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    ran = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 1 and "could not load broken" in ran.stderr, ran.stderr

    added = add_from_results(store, tmp_path / "run")
    assert {dataset.name: dataset.splits["test"] for dataset in added} == {"exam": 18, "cloze": 6, "riddles": 6}
    assert list_datasets(Store(tmp_path / "tasks.duckdb")) == added
    summary = json.loads(next(tmp_path.glob("run/*/results_*.json")).read_text())["results"]
    for found in import_results(store, tmp_path / "run"):
        (score,) = found.scores
        assert score.mean == pytest.approx(100 * summary[found.details["dataset"]][f"{score.metric},none"])


def test_without_the_harness_its_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "lm_eval.tasks", None)
    assert "'tasks' extra" in cli("data", "add", "--task", "mmlu", status=1).stderr
