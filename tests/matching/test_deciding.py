"""The table of cases pins each level, each reason and each threshold."""

import ast
import inspect
from functools import cache

import pytest

from tagleak.matching import deciding
from tests.matching.cases import CASES
from tests.matching.conftest import Searcher
from tests.project.test_docs import ROOT

THRESHOLDS = {
    name: value for name, value in vars(deciding).items() if name.isupper() and isinstance(value, int | float)
}


@cache
def searcher(number):
    return Searcher({"set": {"test": CASES[number].dataset}})


def verdict(number):
    matches = searcher(number).matches(*CASES[number].records)
    return next((tuple(match.verdict) for match in matches if match.row == 0 and not match.is_passage), (None, None))


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case.name for case in CASES])
def test_each_case_has_its_level_and_reason(number):
    assert verdict(number) == (CASES[number].level, CASES[number].reason)


@pytest.mark.parametrize("factor", [0.9, 1.1])
@pytest.mark.parametrize("name", THRESHOLDS)
def test_moving_a_threshold_by_a_tenth_changes_a_level(monkeypatch, name, factor):
    moved = THRESHOLDS[name] * factor
    monkeypatch.setattr(deciding, name, round(moved) if isinstance(THRESHOLDS[name], int) else moved)
    assert any(verdict(number)[0] != case.level for number, case in enumerate(CASES))


def test_the_decision_has_few_numbers_and_names_them_all():
    functions = [node for node in ast.parse(inspect.getsource(deciding)).body if isinstance(node, ast.FunctionDef)]
    literals = {node.value for function in functions for node in ast.walk(function) if isinstance(node, ast.Constant)}
    assert {value for value in literals if isinstance(value, int | float)} <= {0, 1} and len(THRESHOLDS) <= 20


def test_the_manual_gives_each_threshold():
    page = (ROOT / "docs" / "matching.md").read_text()
    assert [name for name, value in THRESHOLDS.items() if f"| `{name}` | {value:,} |" not in page] == []
