"""Real question benchmarks, in corpora whose leaks are known. These skip where the data is absent."""

import json
from collections import Counter

import pytest

from tagleak.core import add_datasets
from tagleak.matching import Matcher
from tagleak.scanner import ScanSettings, scan

ANY = ("labelled", "annotated", "text")


@pytest.mark.parametrize(
    ("benchmark", "expected"),
    {
        "data/benchmarks/humaneval": {
            "code-without-examples": (72, "labelled"),
            "code-function-renamed": (164, "labelled"),
            "code-variables-renamed": (40, *ANY),
        },
        "data/benchmarks/gsm8k": {
            "thousands-braces": (20, "text"),
            "thousands-in-answer": (20, "labelled"),
            "long-reasoning": (10, "labelled"),
        },
        "data/benchmarks/mmlu": {"key-after-exam": (10, "labelled")},
        "faults/copies/maths": {
            "maths-short-fractions": (5, "text"),
            "maths-unicode": (12, "text"),
            "maths-from-web-page": (12, "text"),
            "maths-answer-dfrac": (4, "labelled"),
            "maths-answer-slash": (5, "labelled"),
        },
        "data/suite/xquad": {"passage-and-short-question": (5, "labelled")},
        "data/suite/winogrande": {"letter-and-choice": (2, "labelled")},
        "data/suite/triviaqa-wrapped": {"without-wrapper": (2, *ANY)},
        "data/suite/nq-open": {"other-questions": (0,)},
    }.items(),
)
def test_edited_copies(shared_data, benchmark, expected):
    matcher = Matcher.from_files(shared_data.parent / benchmark)
    for name, (count, *levels) in expected.items():
        lines = (shared_data.parent / "faults" / "copies" / f"{name}.jsonl").read_bytes().splitlines()
        records = list(map(json.loads, lines))
        found = {leak.position: leak.level for leaks in matcher.check_many(records) for leak in leaks}
        assert len(found) == count and set(found.values()) <= set(levels), name


def test_fine_tuning_data_and_the_pile_have_their_known_leaks(store, shared_data):
    add_datasets(store, [*(shared_data / "benchmarks").iterdir(), *(shared_data / "suite").iterdir()])
    found = {}
    for corpus in ("tuning", "pile"):
        scan(store, ScanSettings([shared_data / corpus], corpus=corpus))
        found[corpus] = {
            (row["dataset"], row["position"]) for row in store.query("FROM overlap WHERE corpus = ?", [corpus])
        }
    assert found["pile"] == {("lambada", 3302), ("lambada", 4755), ("lambada", 4961)}
    counts = Counter(dataset for dataset, _ in found["tuning"])
    assert counts["gsm8k"] == 1055 and ("mbpp", 394) in found["tuning"]
    assert counts.keys().isdisjoint({"alpaca-eval", "ifeval", "arena-hard", "mt-bench"})
    assert ("nq-open", 809) not in found["tuning"]
