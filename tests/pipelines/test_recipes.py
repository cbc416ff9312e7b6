"""The manual's recipes, run as scripts in the real engines, drop what `clean corpus` drops."""

import json
import os
import random
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tagleak.core import Store, add_datasets
from tagleak.core.files import read_bytes
from tagleak.matching import Matcher
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tests.corpora import filler, write
from tests.matching.conftest import json_lines
from tests.project.test_docs import ROOT, blocks

RECIPES = blocks(ROOT / "docs" / "decontaminate.md", "python")
# The real records have several forms, so each gives its first field as datatrove's text.
FIRST_FIELD = (
    'adapter=lambda _, data, *place: {"text": data.pop(next(iter(data))), "id": data.pop("id"), "metadata": data}'
)
LOCAL_RAY = 'import ray; ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=200_000_000)\n'
OFFLINE = {"HF_HUB_OFFLINE": "1", "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def records_in(path):
    content = read_bytes(path)
    return list(map(json.loads, content.splitlines())) if content[:1] != b"[" else json.loads(content)


def cleaned(folder, benchmarks, corpus):
    """The benchmarks, each record with an id, and the ids that `clean corpus` drops."""
    add_datasets(store := Store(folder / "scan.duckdb"), benchmarks)
    assert not scan(store, ScanSettings([corpus], workers=1)).problems
    dropped = clean_corpus(store, "default", folder / "list", list_only=True)
    records = [
        record | {"id": f"{path.name}:{line}"}
        for path in sorted(corpus.iterdir())
        for line, record in enumerate(records_in(path), 1)
    ]
    return list(map(str, benchmarks)), records, {f"{Path(row['shard']).name}:{row['line']}" for row in dropped}


@pytest.fixture(scope="module")
def planted(tmp_path_factory, treebank):
    folder, quiz, draw = tmp_path_factory.mktemp("planted"), treebank.with_name("quiz"), random.Random(0)
    records = [{"instruction": filler(draw), "output": filler(draw)} for _ in range(2500)]  # several batches
    for record, item in zip(draw.sample(records, 20), records_in(quiz / "quiz-test.json"), strict=False):
        record[draw.choice(list(record))] = "\n".join([item["question"], *item["choices"]])
    return cleaned(folder, [quiz], write(folder / "sft" / "all.jsonl", json_lines(records)).parent)


@pytest.fixture(scope="module")
def tuning(tmp_path_factory, shared_data):
    benchmarks = [path for kind in ("benchmarks", "suite") for path in (shared_data / kind).iterdir() if path.is_dir()]
    return cleaned(tmp_path_factory.mktemp("tuning"), benchmarks, shared_data / "tuning")


def run(script, folder):
    # Without this file, Ray asks the clouds' metadata addresses where it runs, even with its reporting off.
    write(folder / "ray_bootstrap_config.yaml", "provider: {type: local}")
    cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    places = {"HOME": str(folder), "HF_HOME": str(folder / "hf"), "XDG_CACHE_HOME": cache}
    command = [sys.executable, write(folder / "recipe.py", script)]
    result = subprocess.run(command, cwd=folder, env=os.environ | OFFLINE | places, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-4000:]


def written(folder):
    return [record for path in folder.iterdir() for record in records_in(path)]


@pytest.mark.parametrize("corpus", ["planted", "tuning"])
@pytest.mark.parametrize("engine", ["datasets", "datatrove", "ray"])
def test_a_recipe_drops_what_cleaning_drops(engine, corpus, request, tmp_path):
    if not find_spec(engine):
        pytest.skip(f"{engine} is not installed")
    benchmarks, records, dropped = request.getfixturevalue(corpus)
    [script] = [recipe.replace('"quiz"', repr(benchmarks)) for recipe in RECIPES if f"sft-{engine}" in recipe]
    if engine != "datatrove":  # a table has every column in every row
        empty = dict.fromkeys(name for record in records for name in record)
        records = [empty | record for record in records]
    elif corpus == "tuning":
        script = script.replace('text_key="instruction"', FIRST_FIELD)
    for part in range(2):
        write(tmp_path / "sft" / f"{part}.jsonl", json_lines(records[part::2]))
    run(LOCAL_RAY * (engine == "ray") + script, tmp_path)

    kept = sorted(record["id"] for record in written(tmp_path / f"sft-{engine}"))
    assert len(dropped) >= 20 and kept == sorted({record["id"] for record in records} - dropped)
    print(f"{engine} dropped {len(records) - len(kept):,} of {len(records):,} records")
    if engine == "datatrove":
        reasons = {record["id"]: record["metadata"] for record in written(tmp_path / "sft-dropped")}
        assert reasons.keys() == dropped
        assert all(one["filter_reason"] == "contaminated" and one["leaks"][0]["reason"] for one in reasons.values())
        [statistics] = tmp_path.glob("logs/*/stats.json")
        assert f"contaminated_{reasons[min(dropped)]['leaks'][0]['dataset']}" in statistics.read_text()


def test_the_first_example_prints_what_it_says(treebank, monkeypatch, capsys):
    monkeypatch.chdir(treebank.parent)
    exec(RECIPES[0], {})
    assert f"# {capsys.readouterr().out.splitlines()[0]}\n" in RECIPES[0]


def test_each_kind_of_row_and_batch_in_datasets(treebank):
    datasets = pytest.importorskip("datasets")
    items = records_in(treebank.with_name("quiz") / "quiz-test.json")
    matcher = Matcher.from_records(datasets.Dataset.from_list(items))
    turns = [[{"role": "user", "content": text}] for text in ("Hello there.", items[1]["question"], None)]
    data = datasets.Dataset.from_dict({"number": [0, 1, 2], "messages": turns})
    assert list(data.filter(lambda row: not matcher.check(row))["number"]) == [0, 2]
    frame = data.to_pandas()
    batches = [data, data["messages"], frame, frame["messages"], (row for _, row in frame.iterrows())]
    for batch in batches + [data.with_format(name)[:] for name in (None, "numpy", "arrow")]:
        assert [[leak.position for leak in leaks] for leaks in matcher.check_many(batch)] == [[], [1], []]
