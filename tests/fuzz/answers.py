"""Documents through the whole matcher, for a question benchmark, with the properties of `copies`."""

import json
from functools import cache

from tagleak.core.datasets import read_files
from tests.corpora import write
from tests.fuzz.copies import PLANTED, checked
from tests.matching.conftest import Searcher, json_lines
from tests.matching.test_item_answers import CHOICES, CODE, HELD, STEM, SUM, WORK, lettered

GUIDES = ("tagleak.matching",)
TASK = "Write a function that weighs every row of the boats, carts, wagons and sledges in a table."


@cache
def _search(folder):
    items = [
        {"question": STEM, "choices": CHOICES, "answer": 2},
        {"question": "Amber is", "choices": ["fossil resin", "melted quartz", "a metal"], "answer": 0},
        {"question": SUM, "answer": WORK},
        {"question": HELD, "answer": "12"},
        {"question": TASK, "solution": CODE},
        {"question": PLANTED, "answer": "wading birds"},
    ]
    return Searcher(read_files(write(folder / "set" / "test.jsonl", json_lines(items))))


def check(data, folder):
    return checked(_search(folder), data, PLANTED)


def seeds():
    texts = [
        f"{STEM}{lettered(CHOICES)}\nAnswer: C",
        f"{STEM}{lettered(CHOICES)}\n\nA beaker holds liquids, so the answer is (C).",
        f"{STEM},{','.join(CHOICES)},C",
        json.dumps({"answer": 2, "question": STEM, "choices": CHOICES}),
        json.dumps({"q": STEM, "options": [{"text": text, "ok": text == CHOICES[2]} for text in CHOICES]}),
        f"Amber is{lettered(['a metal', 'fossil resin', 'melted quartz'])}\nKey: B",
        json.dumps({"question": SUM, "answer": WORK}),
        f"{SUM}\nThe answer is $\\boxed{{216}}$.",
        f"Q: {HELD}\nA: 12",
        f"# {TASK}\n{CODE}",
    ]
    return [text.encode() for text in texts]
