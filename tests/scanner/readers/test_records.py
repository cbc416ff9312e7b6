import json

import numpy as np
import pytest

from tagleak.core.records import document_of
from tagleak.scanner.readers.blocks import ShardError
from tests.containers import blocks_of, json_lines, parquet, texts_of
from tests.corpora import write

LONG = "This sentence is long enough to be the evidence of a leak."
CHAT = [{"role": "user", "content": "Why so?"}, {"role": "assistant", "content": "B"}]
RECORDS = [
    ({"id": "a 1", "messages": CHAT, "source": "a set"}, "Why so?\n\nB"),
    ({"conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Ho"}]}, "Hi\n\nHo"),
    (
        {"messages": [{"role": "user", "content": [{"type": "text", "text": "See"}, {"type": "image", "text": None}]}]},
        "See",
    ),
    ({"input": "a b", "instruction": "Tag this.", "output": "O O"}, "Tag this.\n\na b\n\nO O"),
    ({"instruction": "Say a.", "output": "a", "text": "### Say a. ### a"}, "### Say a. ### a"),
    ({"chosen": "Yes", "prompt": "Is it?", "rejected": "No way"}, "Is it?\n\nchosen: Yes\n\nrejected:\nNo way"),
    ({"input": {"messages": CHAT}, "pred": "C"}, "Why so?\n\nB\n\npred: C"),
    ({"text": "Plain.", "tokens": [5, 12]}, "Plain."),
    ({"chosen": CHAT}, "chosen:\nWhy so?\n\nB"),
    ({"answer": 0, "choices": ["é", "b"], "question": "Which?"}, 'Which?\n\nchoices: ["é", "b"]\n\nanswer: 0'),
    ({"question": "Is it?", "answer": False, "score": 4}, "Is it?\n\nanswer: false"),
    ({"Question": "Which?", "A": "cat", "my_notes": "a b"}, "Which?\n\nA: cat\n\na b"),
    ({"text": "Add 2 and 2.", "answer": "4"}, "Add 2 and 2.\n\nanswer: 4"),
    ({"tokens": ["a", "b"], "ner_tags": [0, 1]}, 'tokens: ["a", "b"]\n\nner_tags: [0, 1]'),
    ({"prompt": "Why so?", "reply": "B"}, "Why so?\n\nB"),
    ({"gpt": "B", "human": "Why so?"}, "Why so?\n\nB"),
    ({"instruction": "Why so?", "generation": "38"}, "Why so?\n\n38"),
    ({"text": "Plain.", "bot": "no", "generation": "first"}, "Plain."),
    ({"messages": repr(CHAT)}, "Why so?\n\nB"),
    ({"messages": str(np.array(CHAT))}, "Why so?\n\nB"),
    ({"text": "Plain.", "tokens": 2, "label": 1, "title": "A title"}, "Plain."),
]


@pytest.mark.parametrize("record, text", RECORDS)
def test_a_record_is_one_document(tmp_path, record, text):
    assert texts_of(write(tmp_path / "a.jsonl", json_lines([record]))) == [text]
    assert texts_of(write(tmp_path / "a.parquet", parquet([record]))) == [text]


@pytest.mark.parametrize(
    "chat",
    [
        "[{{'role': 'user', 'content': 'Hi'}}]  # {}",
        "[{{'role': 'user', 'content': '{}', 'content': 'Hi'}}]",
        "[{{'role': 'user', 'content': 'Hi', 'tags': {{'{}'}}}}]",
        "[{{'role': 'user', 'content': '\\d {}'",
    ],
)
def test_a_chat_as_python_prints_it_loses_no_text(chat):
    assert LONG in document_of({"messages": chat.format(LONG)}).text


def test_each_record_of_a_mixed_shard_is_read_by_its_own_fields(tmp_path):
    records, texts = zip(*RECORDS, strict=True)
    assert texts_of(write(tmp_path / "a.jsonl", json_lines(records))) == list(texts)


@pytest.mark.parametrize("name, content", [("a.jsonl", json_lines), ("a.parquet", parquet)])
def test_given_fields(tmp_path, name, content):
    path = write(tmp_path / name, content([{"text": "t", "a": {"q": "Q", "n": 7}, "talk": CHAT, "body": LONG}] * 300))
    assert next(blocks_of(path)).fields == {"text", "a", "talk", "body"}
    assert set(texts_of(path, text_fields="text", whole=True)) == {"t"}
    assert set(texts_of(path, text_fields=["talk.1.content", "a.q", "a.n"])) == {"B\n\nQ\n\nn: 7"}
    assert texts_of(path, text_fields="talk.content") == texts_of(path, text_fields="talk") == ["Why so?\n\nB"] * 300
    assert texts_of(path, text_fields="a.q") == ["Q"] * 300
    with pytest.raises(ShardError, match="no field 'typo'"):
        texts_of(path, text_fields=["text", "typo"])


@pytest.mark.parametrize(
    "source, count, subset",
    [("cc/2023-06/en_head_0000.json.gz/line{}", 2, None), ("page {}", 50, None), ("lab/set", 50, "lab/set")],
)
def test_a_source_that_differs_on_every_line_is_no_subset(tmp_path, source, count, subset):
    path = write(tmp_path / "a.jsonl", json_lines({"text": "a", "source": source.format(n)} for n in range(count)))
    assert next(blocks_of(path)).record(1)["source"] == subset
    assert next(blocks_of(path, subset_field="source")).record(1)["source"] == source.format(0)


@pytest.mark.parametrize("name, content", [("a.jsonl", json_lines), ("a.parquet", parquet)])
@pytest.mark.parametrize(
    "record, text, field",
    [
        ({"id": "7", "text": "A b", "n": 3, "meta": {"by": "a b", "": ""}}, "A b\n\nid: 7\n\nby:\na b", "meta.by"),
        ({"text": "A b", "Label": 0}, "A b\n\nLabel: 0", "Label"),
        ({"text": "A b", "meta": {"is_correct": True, "score": 1}}, "A b\n\nis_correct: true", "meta.is_correct"),
        (
            {"prompt": CHAT, "reward_model": {"ground_truth": 9}},
            "Why so?\n\nB\n\nground_truth: 9",
            "reward_model.ground_truth",
        ),
        ({"messages": json.dumps(CHAT)}, "Why so?\n\nB", "messages.1.content"),
        ({"text": "A b", "words": ["a", "b"]}, 'A b\n\nwords: ["a", "b"]', "words"),
        ({"text": "A b", "meta": '{"q": "\\u00e9 b"}'}, 'A b\n\nmeta:\n{"q": "\\u00e9 b"}\n\nq:\né b', "meta.q"),
        ({"How many?": 4}, "How many?: 4", "How many?"),
    ],
)
def test_the_other_texts_follow_the_main_one(tmp_path, name, content, record, text, field):
    [block] = blocks_of(write(tmp_path / name, content([record])))
    assert block.data(0).decode() == document_of(record).text == text
    assert block.document(1).field_at(len(text) - 1) == field
