"""The benchmarks of a model's release, as they are passed around."""

import json
from collections import defaultdict
from string import ascii_uppercase

import pytest

from tagleak.core import Store
from tagleak.core.datasets import add_sentences, read_files
from tagleak.scanner import ScanSettings, scan
from tests.corpora import write

# For each folder: its items, and the parts other than a question that some of them have.
SUITE = {
    "aime25": (30, "short_answers solution"),
    "alpaca-eval": (805, ""),
    "arena-hard": (500, ""),
    "drop": (19, "context short_answers"),
    "flores": (200, ""),
    "glue-rte": (139, "more_texts short_answers"),
    "gpqa-form": (2, "choices keys solution"),
    "ifeval": (541, ""),
    "lambada": (5153, "short_answers"),
    "mgsm-de": (250, "short_answers"),
    "mgsm-en": (250, "short_answers"),
    "mgsm-zh": (250, "short_answers"),
    "mt-bench": (80, "more_texts short_answers solution"),
    "nq-open": (3610, "short_answers"),
    "olympiadbench": (60, "short_answers solution"),
    "piqa": (1838, "choices keys"),
    "superglue-copa": (32, "choices keys"),
    "superglue-multirc": (32, "context choices keys other_keys"),
    "superglue-rte": (32, "more_texts short_answers"),
    "superglue-wic": (32, "more_texts short_answers"),
    "swe-bench": (30, "solution"),
    "triviaqa": (2, "short_answers"),
    "triviaqa-wrapped": (3000, "short_answers"),
    "winogrande": (1267, "choices keys"),
    "xquad": (1190, "context short_answers"),
}
BARE = ("alpaca-eval", "triviaqa")  # with no choices, passage or wrapper
PARTS = "context more_texts choices keys other_keys short_answers solution".split()


@pytest.fixture(scope="module")
def suite(shared_data, tmp_path_factory):
    entries = (f'[[benchmark]]\nname = "{name}"\npath = "{shared_data}/suite/{name}"\n' for name in SUITE)
    return read_files(write(tmp_path_factory.mktemp("suite") / "suite.toml", "".join(entries)))


@pytest.mark.parametrize("name", SUITE)
def test_each_is_read_alone_and_from_a_suite(shared_data, suite, name):
    [sentences] = suite[name].values()
    parts = [part for part in PARTS if any(getattr(sentence.item, part) for sentence in sentences)]
    assert (len(sentences), " ".join(parts)) == SUITE[name]
    assert read_files(shared_data / "suite" / name) == {name: suite[name]}


def chat(item, reply):
    choices = [f"{letter}. {choice}" for letter, choice in zip(ascii_uppercase, item.choices, strict=False)]
    asked = "\n".join([*filter(None, [item.context]), *item.texts, *choices])
    turns = [("user", asked), *([("assistant", reply)] if reply else [])]
    return json.dumps({"messages": [{"role": role, "content": text} for role, text in turns]}) + "\n"


def replies(item, others):
    """A right reply, a wrong one and none, each with the level that it gives."""
    if item.keys:
        wrong = [key for key in range(len(item.choices)) if key not in item.keys][:1]
        right, other = (
            "\n".join(f"{ascii_uppercase[k]}. {item.choices[k]}" for k in keys) for keys in (item.keys, wrong)
        )
    elif item.answers:
        right = f"The answer is {item.answers[0]}" if item.short_answers else item.solution
        answer = next(
            one.answers[0] for one in (*others[1:], others[0]) if one.answers and not {*one.answers} & {*item.answers}
        )
        other = f"The answer is {answer}" if item.short_answers else answer
    else:
        return {"right": ("Gladly. Here is what I think.", {"text"}), "none": (None, {"text"})}
    # Only a key, a number or a class can be told to be wrong. Other words may as well be more of the text.
    is_closed = item.keys or (
        item.short_answers and (item.answers[0].isdecimal() or len({o.answers for o in others}) < 4 < len(others))
    )
    when_wrong = {"annotated"} if is_closed else {"annotated", "text"}
    return {"right": (right, {"labelled"}), "wrong": (other, when_wrong), "none": (None, {"text"})}


@pytest.fixture(scope="module")
def wrong_levels(suite, tmp_path_factory):
    """Plant a few items of each benchmark in a corpus for each kind of reply, and give the levels that are wrong."""
    folder = tmp_path_factory.mktemp("planted")
    store, expected, records = Store(folder / "planted.duckdb"), {}, defaultdict(str)
    for name, splits in suite.items():
        [items] = ([sentence.item for sentence in sentences] for sentences in splits.values())
        add_sentences(store, name, splits, name)
        for position in range(0, len(items), len(items) // 5 or 1):
            for kind, (reply, levels) in replies(items[position], items).items():
                records[kind] += chat(items[position], reply)
                # So few words may stand anywhere by chance, unless the right answer follows.
                is_short = len(items[position].question.split()) <= 8 and levels != {"labelled"}
                expected[name, kind, position] = levels | {"too_short"} if is_short and name in BARE else levels
    for kind, text in records.items():
        scan(store, ScanSettings([write(folder / f"{kind}.jsonl", text)], corpus=kind, workers=1))
    found = {(row["dataset"], row["corpus"], row["position"]): row["level"] for row in store.query("FROM exposure")}
    return {copy: found[copy] for copy, levels in expected.items() if found[copy] not in levels}


@pytest.mark.parametrize("name", SUITE)
def test_copies_planted_as_chat_records(wrong_levels, name):
    wrong = [f"{kind} {position}: {level}" for (of, kind, position), level in wrong_levels.items() if of == name]
    assert not wrong, f"{name}: {'; '.join(wrong)}"
