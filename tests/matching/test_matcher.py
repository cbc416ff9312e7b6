import json
import pickle
import random
import subprocess
import sys
from collections import UserDict, namedtuple
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pytest

from tagleak.core import DatasetSettings, TagleakError, add_datasets
from tagleak.matching import Matcher
from tagleak.matching import matcher as module
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tests.corpora import filler, write, write_shard
from tests.matching.conftest import json_lines

QUESTIONS = [
    "A beekeeper in Tarn sells 14 jars of heather honey each market day. How many jars does she sell in 6 market days?",
    "The ferry to Orrin Sound carries 23 bicycles on each crossing. How many bicycles does it carry on 4 crossings?",
    "Halla knits 9 pairs of mittens every winter for her nephews. How many pairs has she knitted after 7 winters?",
]
ITEMS = [{"question": one, "answer": answer} for one, answer in zip(QUESTIONS, ("84", "92", "63"), strict=True)]
HARMLESS = "Which way does the wind blow over the quiet harbour in the evening?"


def chat(*texts):
    roles = ["user", "assistant"] * len(texts)
    return {"messages": [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]}


def found(leaks):
    return [(leak.position, leak.level) for leak in leaks]


@pytest.fixture(scope="module")
def matcher():
    return Matcher.from_records(ITEMS, "sums")


@pytest.fixture
def benchmarks(tmp_path, treebank):
    """One with train and test items, one with nothing but train, and the quiz."""
    write(tmp_path / "sums" / "train.jsonl", json_lines(ITEMS[:1]))
    write(tmp_path / "sums" / "test.jsonl", json_lines(ITEMS[1:2]))
    write(tmp_path / "lone" / "train.jsonl", json_lines(ITEMS[2:] * 2))
    return [tmp_path / "sums", tmp_path / "lone", treebank.with_name("quiz")]


def planted_records(quiz):
    draw, records = random.Random(0), []
    items = [(one["question"], one["answer"]) for one in ITEMS]
    for one in json.loads((quiz / "quiz-test.json").read_text())[:12]:
        choices = "".join(f"\n{letter}. {text}" for letter, text in zip("ABCD", one["choices"], strict=False))
        items.append((one["question"] + choices, one["answer"]))
    for question, answer in items:
        words = question.split(" ")
        del words[draw.randrange(len(words))]
        records += [
            {"text": f"{filler(draw)} é\n\n{question}\n\n{filler(draw)}"},
            {"output": f"The answer is {answer}.", "instruction": " ".join(words), "input": ""},
            chat("Hello.", "Good morning.", question, f"Answer: {draw.choice([answer, 'D'])}"),
            {"text": filler(draw), "meta": {"title": question}},
            {"text": question.partition("\n")[0].replace(" the ", " zebra ", 1)},  # perhaps another one like it
            *[{"text": filler(draw)}] * 21,  # so that no record is near enough to support another
        ]
    return records


def test_it_gives_what_a_scan_gives_and_drops_what_cleaning_drops(benchmarks, store, tmp_path):
    records = planted_records(benchmarks[-1])
    add_datasets(store, benchmarks)
    scan(store, ScanSettings([write(tmp_path / "corpus.jsonl", json_lines(records))], workers=1))
    rows = store.query('SELECT line, dataset, split, position, level, start, "end", field, reason FROM overlap')
    leaks = Matcher.from_files(benchmarks, splits=["train", "test"]).check_many(records)
    assert {row["level"] for row in rows} == {"labelled", "annotated", "text"}
    assert {(line, *vars(leak).values()) for line, own in enumerate(leaks, 1) for leak in own} == {
        tuple(row.values()) for row in rows
    }
    counts = set()
    for options in ({}, {"level": "labelled"}, {"level": "too_short"}, {"splits": ["train"]}):
        dropped = clean_corpus(store, "default", tmp_path / "list", list_only=True, **options)
        leaks = Matcher.from_files(benchmarks, **options).check_many(records)
        assert [line for line, own in enumerate(leaks, 1) if own] == [row["line"] for row in dropped], options
        counts.add(len(dropped))
    assert len(counts) == 4


def test_train_items_count_only_where_there_are_no_others(benchmarks, tmp_path):
    tables = (f'[[benchmark]]\nname = "{name}"\npath = "{name}"\n' for name in ("sums", "lone"))
    suite = write(tmp_path / "suite.toml", "".join(tables))
    for paths in (benchmarks[:2], suite, str(suite)):
        leaks = Matcher.from_files(paths).check_many(QUESTIONS)
        assert [[(leak.dataset, leak.split, leak.position) for leak in own] for own in leaks] == [
            [],
            [("sums", "test", 0)],
            [("lone", "train", 0), ("lone", "train", 1)],
        ]


def test_only_a_scan_takes_support_from_other_records(store, tmp_path, treebank):
    quiz = json.loads((treebank.with_name("quiz") / "quiz-test.json").read_text())
    prompts = [item["question"] for item in quiz[:12]] + ["Who built the old mill?"]
    add_datasets(store, [write(tmp_path / "asked" / "test.jsonl", json_lines({"prompt": one} for one in prompts))])
    scan(store, ScanSettings([write_shard(tmp_path / "corpus.jsonl", prompts)], workers=1))
    matcher = Matcher.from_records(prompts)
    assert len(store.query("FROM overlap")) == len(matcher.check("\n".join(prompts))) == 13
    assert list(map(len, matcher.check_many(prompts))) == [1] * 12 + [0]


def test_a_leak_says_where_it_is(matcher):
    text = f"Übung \ud800 1.\n{QUESTIONS[1]}\nAnswer: 92"
    [leak] = matcher.check(text)
    assert (leak.dataset, leak.split, leak.position, leak.level, leak.field) == ("sums", "test", 1, "labelled", None)
    assert text[leak.start : leak.end].rstrip("?") == QUESTIONS[1].rstrip("?")
    assert matcher.check(chat("Hello.", "Good morning.", QUESTIONS[0]))[0].field == "messages.2.content"


@dataclass(slots=True)
class Document:
    text: str
    metadata: dict


@pytest.mark.parametrize(
    "record",
    [
        UserDict(ITEMS[0]),
        {"question": np.str_(QUESTIONS[0]), "answer": np.int64(84)},
        {"messages": np.array(chat(QUESTIONS[0], "84")["messages"])},
        chat(QUESTIONS[0], "84")["messages"],
        f"{QUESTIONS[0]}\nAnswer: 84".encode(),
        namedtuple("Row", "answer question")(84, QUESTIONS[0]),
        Document(QUESTIONS[0], {"output": "84", "file_path": "/data/00.jsonl"}),
        Document("Some other words.", {"text": f"{QUESTIONS[0]}\nAnswer: 84"}),
    ],
    ids=lambda record: type(record).__name__,
)
def test_a_record_may_come_from_any_library(matcher, record):
    assert found(matcher.check(record)) == [(0, "labelled")]


COLUMNS = {"question": [HARMLESS, None, QUESTIONS[2]], "answer": [1, 2, 63]}


@pytest.mark.parametrize(
    "batch",
    [
        COLUMNS,
        UserDict(COLUMNS),
        {name: np.array(column) for name, column in COLUMNS.items()},
        {name: pa.array(column) for name, column in COLUMNS.items()},
        {"messages": [[], None, chat(QUESTIONS[2], "63")["messages"]]},
        pa.table(COLUMNS),
        pa.record_batch(COLUMNS),
        pa.array([HARMLESS, None, f"{QUESTIONS[2]}\nAnswer: 63"]),
        iter(["", None, ITEMS[2]]),
    ],
    ids=lambda batch: type(batch).__name__,
)
def test_so_may_a_batch(matcher, batch):
    assert list(map(found, matcher.check_many(batch))) == [[], [], [(2, "labelled")]]


def test_no_result_depends_on_the_batch(matcher, monkeypatch):
    half = len(QUESTIONS[0]) // 2
    records = [QUESTIONS[0][:half], QUESTIONS[0][half:], *ITEMS, "", HARMLESS, *QUESTIONS]
    alone = list(map(matcher.check, records))
    assert sum(map(len, alone)) == 6 and matcher.check_many(records) == alone and matcher.check_many([]) == []
    monkeypatch.setattr(module, "_BATCH_CHARACTERS", 150)
    assert matcher.check_many(records) == alone


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda matcher: matcher.check_many(QUESTIONS[0]), "not a batch"),
        (lambda matcher: matcher.check_many(ITEMS[0]), "not a batch"),
        (lambda matcher: matcher.check_many(chat(QUESTIONS[0], "84")), "not a batch"),
        (lambda matcher: matcher.check_many({"a": ["x"], "b": []}), "one length"),
        (lambda matcher: matcher.check(iter(QUESTIONS)), "not list_iterator"),
        (lambda matcher: matcher.check({"input_ids": list(range(50))}), "'input_ids' holds token ids"),
        (lambda matcher: matcher.check(np.arange(50)), "holds token ids"),
        (lambda _: Matcher.from_records([]), "item"),
        (lambda _: Matcher.from_records(QUESTIONS[0]), "list of records"),
        (lambda _: Matcher.from_records(ITEMS, level="clean"), "No level"),
        (lambda _: Matcher({"empty": {"test": []}}), "at least one item"),
    ],
)
def test_what_would_pass_unchecked_is_refused(matcher, call, message):
    with pytest.raises(TagleakError, match=message):
        call(matcher)


def test_a_split_that_no_benchmark_has_is_refused(benchmarks):
    with pytest.raises(TagleakError, match="at least one item"):
        Matcher.from_files(benchmarks, splits="dev")


def test_items_may_be_prompts_or_columns(caplog):
    assert found(Matcher.from_records([*QUESTIONS, "Why?"]).check(ITEMS[1])) == [(1, "text")]
    assert "1 item too short" in caplog.text
    [leak] = Matcher.from_records(pa.Table.from_pylist(ITEMS), settings=DatasetSettings(split="train")).check(ITEMS[1])
    assert (leak.split, leak.level) == ("train", "labelled")


def test_it_pickles_without_its_index():
    matcher = Matcher.from_records(ITEMS, level="labelled")
    unused = pickle.dumps(matcher)
    leaks = matcher.check_many([ITEMS[0], QUESTIONS[1]])
    assert pickle.dumps(matcher) == unused and len(unused) < 2000
    assert list(map(len, leaks)) == [1, 0] and pickle.loads(unused).check_many([ITEMS[0], QUESTIONS[1]]) == leaks


def test_only_its_first_use_loads_anything_heavy():
    program = "import sys, tagleak.matching as m; m.Matcher.from_records(['Why is it so dark?']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"numba", "scipy", "wordfreq", "hyperscan", "torch", "datatrove", "tagleak.scanner"}.isdisjoint(loaded)
