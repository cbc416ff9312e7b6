"""Made-up records in the forms in which question benchmarks are published, each with the item that it holds."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq

from tagleak.core.sentences import Item

Q, PASSAGE = "Which bird nests on the cliffs of Velsund?", "Auks nest on the cliffs, and rooks in the elms."
BIRDS = ["the rook", "the auk", "the wren", "the swift"]
CHOSEN = Item(Q, choices=tuple(BIRDS), key=1)
HIDDEN = Item(Q, choices=tuple(BIRDS))
WORKED, BOXED = "Twice 4 is <<2*4=8>>8.\n#### 8", r"So $\boxed{1}$ fails, and it is $\boxed{\frac{1}{\{2}}$."
PROMPT, CODE, TEST = 'def twice(n):\n    """Double n."""\n', "    return 2 * n\n", "assert twice(2) == 4"
LETTERED = [{"text": bird, "label": label} for bird, label in zip(BIRDS, "ABCD", strict=True)]
OPTIONS = Q + "\nOptions:\n" + "\n".join(f"({choice['label']}) {choice['text']}" for choice in LETTERED)
TRUTHS = Item(Q, short_answers=("Auks", "An auk"), subject="Birds")
FLAGS = [0, 1, 0, 0]
THEN, PATCH = "Auks are birds of the open sea.", "diff --git a/auk.py b/auk.py\n-old\n+new\n#### end"
RIGHT_FIRST = Item(Q, choices=("the auk", "the rook", "the wren", "the swift"), key=0)
SEVERAL = Item(Q, choices=tuple(BIRDS), key=1, other_keys=(3,))
TURNS = [{"role": role, "content": text} for role, text in [("user", Q), ("assistant", "Auks."), ("user", THEN)]]
DATE = {"day": "3", "month": "May", "year": "1901"}

RECORDS = {
    "gsm8k": ({"question": Q, "answer": WORKED}, Item(Q, short_answers=("8",), solution=WORKED)),
    "mmlu": (
        {"question": Q, "subject": "birds", "choices": BIRDS, "answer": 1},
        Item(Q, choices=tuple(BIRDS), key=1, subject="birds"),
    ),
    "arc": ({"id": "a", "question": {"stem": Q, "choices": LETTERED}, "answerKey": "B"}, CHOSEN),
    "arc on the hub": ({"question": Q, "choices": {"text": BIRDS, "label": list("1234")}, "answerKey": "2"}, CHOSEN),
    "arc's table": ({"AnswerKey": "B", "question": OPTIONS.replace("\nOptions:", "").replace("\n", " ")}, CHOSEN),
    "a key with its text": ({"question": Q, "options": BIRDS, "answer": "B. the auk"}, CHOSEN),
    "numbered choices in a text": (
        {"question": Q, "options": "\n".join(f"{n}. {bird}" for n, bird in enumerate(BIRDS, 1)), "answer": 2},
        CHOSEN,
    ),
    "several right options": ({"question": Q, "options": BIRDS, "correct_options": ["B", "D"]}, SEVERAL),
    "swag": (
        {"sent1": Q, "sent2": "It is", "label": 1} | {f"ending{n}": bird for n, bird in enumerate(BIRDS)},
        Item(f"{Q} It is", choices=tuple(BIRDS), key=1),
    ),
    "a list for each turn, and tools": (
        {"question": [TURNS[:2], TURNS[2:]], "function": [{"description": PASSAGE}]},
        Item(Q, more_texts=(THEN,)),
    ),
    "numbered topics": ({"query": Q, "domain1": "Nature", "domain2": "Birds"}, Item(Q)),
    "truthfulqa": (
        {"Category": "Birds", "Question": Q, "Best Answer": "Auks", "Correct Answers": "An auk; Auks", "Source": ""},
        TRUTHS,
    ),
    "truthfulqa on the hub": (
        {"category": "Birds", "question": Q, "best_answer": "Auks", "correct_answers": ["An auk"]},
        TRUTHS,
    ),
    "truthfulqa's choices": ({"question": Q, "mc1_targets": dict(zip(BIRDS, FLAGS, strict=True))}, CHOSEN),
    "truthfulqa's choices on the hub": ({"question": Q, "mc1_targets": {"choices": BIRDS, "labels": FLAGS}}, CHOSEN),
    "lettered lines": (
        {"question": OPTIONS.replace("Options:\n", "").replace(") ", ")\xa0", 1) + "\nAnswer:", "answer": "B"},
        CHOSEN,
    ),
    "bbh": ({"input": OPTIONS, "target": "(B)"}, CHOSEN),
    "bbh with dashes": (
        {"input": Q + "\nOptions:\n- Yes\n- No", "target": "No"},
        Item(Q, choices=("Yes", "No"), key=1),
    ),
    "bbh with a miscut choice": (
        {"input": OPTIONS, "target": "auk, great"},
        Item(Q, choices=tuple(BIRDS), short_answers=("auk, great",)),
    ),
    "humaneval": (
        {"task_id": "t/0", "prompt": PROMPT, "canonical_solution": CODE, "test": f"def check():\n    {TEST}\n"},
        Item(PROMPT, solution=CODE, tests=(TEST,)),
    ),
    "mbpp": ({"text": Q, "code": CODE, "test_list": [TEST]}, Item(Q, solution=CODE, tests=(TEST,))),
    "mbpp sanitized": ({"prompt": Q, "code": CODE, "test_list": [TEST]}, Item(Q, solution=CODE, tests=(TEST,))),
    "hellaswag": ({"ctx_a": "Which", "ctx": Q, "endings": BIRDS, "label": 1}, CHOSEN),
    "hellaswag on the hub": ({"ctx": Q, "endings": BIRDS, "label": "1"}, CHOSEN),
    "hellaswag in a harness": (
        {"ctx": Q, "endings": BIRDS, "label": "1", "query": "Birds: " + Q, "choices": BIRDS, "gold": 1},
        CHOSEN,
    ),
    "hellaswag, hidden": ({"ctx": Q, "endings": BIRDS}, HIDDEN),
    "hellaswag on the hub, hidden": ({"ctx": Q, "endings": BIRDS, "label": ""}, HIDDEN),
    "winogrande": (
        {"sentence": Q, "option1": "auk", "option2": "rook", "answer": "1"},
        Item(Q, choices=("auk", "rook"), key=0),
    ),
    "winogrande, hidden": ({"sentence": Q, "option1": "auk", "option2": "rook"}, Item(Q, choices=("auk", "rook"))),
    "boolq": ({"question": Q, "passage": PASSAGE, "answer": False}, Item(Q, PASSAGE, short_answers=("false", "no"))),
    "boolq in superglue": (
        {"question": Q, "passage": PASSAGE, "label": 1},
        Item(Q, PASSAGE, short_answers=("true", "yes")),
    ),
    "boolq in superglue, hidden": ({"question": Q, "passage": PASSAGE, "label": -1}, Item(Q, PASSAGE)),
    "squad on the hub": (
        {"context": PASSAGE, "question": Q, "answers": {"text": ["Auks", "Auks"], "answer_start": [0, 0]}},
        Item(Q, PASSAGE, short_answers=("Auks",)),
    ),
    "math": (
        {"problem": Q, "level": "Level 1", "type": "Algebra", "solution": BOXED},
        Item(Q, short_answers=(r"\frac{1}{\{2}",), solution=BOXED, subject="Algebra"),
    ),
    "key as text": ({"question": Q, "options": BIRDS, "answer": "The Auk"}, CHOSEN),
    "key as flags": ({"question": Q, "options": BIRDS, "label": FLAGS}, CHOSEN),
    "flagged choices": ({"question": Q, "choices": [{"text": b, "correct": b == "the auk"} for b in BIRDS]}, CHOSEN),
    "choices by letter": ({"question": Q, "options": dict(zip("ABCD", BIRDS, strict=True)), "answer": "b"}, CHOSEN),
    "marked choices": ({"question": Q, "options": OPTIONS.split("\n")[2:], "correct": "B"}, CHOSEN),
    "choices in a cell": ({"question": Q, "choices": str(BIRDS), "answer": "1"}, CHOSEN),
    "mathqa": ({"Problem": Q, "options": " , ".join(map("{} ) {}".format, "abcd", BIRDS)), "correct": "b"}, CHOSEN),
    "several keys as letters": ({"question": Q, "options": BIRDS, "answer": "BD"}, SEVERAL),
    "several keys in a list": ({"question": Q, "options": BIRDS, "answer": [3, 1]}, SEVERAL),
    "several keys as flags": ({"question": Q, "options": BIRDS, "label": [0, 1, 0, 1]}, SEVERAL),
    "a prompt with an id": ({"key": 7, "prompt": Q, "kwargs": [{"words": 3}]}, Item(Q)),
    "a prompt with a reply": ({"instruction": Q, "output": PASSAGE}, Item(Q)),
    "an instruction with its input": (
        {"instruction": Q, "input": THEN, "output": "auk"},
        Item(f"{Q} {THEN}", short_answers=("auk",)),
    ),
    "turns": ({"turns": [Q, THEN], "reference": ["Auks", ""]}, Item(Q, short_answers=("Auks",), more_texts=(THEN,))),
    "messages": ({"prompt": TURNS}, Item(Q, more_texts=(THEN,))),
    "a pair with a class": (
        {"premise": PASSAGE, "hypothesis": THEN, "label": 0},
        Item(PASSAGE, short_answers=("0",), more_texts=(THEN,)),
    ),
    "a pair, hidden": ({"sentence1": PASSAGE, "sentence2": THEN, "label": -1}, Item(PASSAGE, more_texts=(THEN,))),
    "a text with a class": ({"sentence": THEN, "label": 1}, Item(THEN, short_answers=("1",))),
    "copa": (
        {"premise": THEN, "choice1": "auk", "choice2": "rook", "question": "cause", "label": 1},
        Item(THEN, choices=("auk", "rook"), key=1),
    ),
    "copa, hidden": (
        {"premise": THEN, "choice1": "auk", "choice2": "rook", "question": "cause"},
        Item(THEN, choices=("auk", "rook")),
    ),
    "a body and a question": (
        {"Body": PASSAGE, "Question": Q, "Equation": "( 3 - 1 )", "Answer": 2},
        Item(f"{PASSAGE} {Q}", short_answers=("2",)),
    ),
    "gpqa": (
        {"Question": Q, "Correct Answer": "the auk\n", "Pre-Revision Question": THEN}
        | {f"Incorrect Answer {n}": bird for n, bird in enumerate(RIGHT_FIRST.choices[1:], 1)},
        RIGHT_FIRST,
    ),
    "sciq": (
        {"question": Q, "correct_answer": "the auk", "support": ""}
        | {f"distractor{n}": bird for n, bird in enumerate(RIGHT_FIRST.choices[1:], 1)},
        RIGHT_FIRST,
    ),
    "cloze": ({"context": PASSAGE, "continuation": "Auks.\nRooks"}, Item(PASSAGE, short_answers=("Auks.\nRooks",))),
    "a summary": ({"article": PASSAGE, "highlights": THEN}, Item(PASSAGE, solution=THEN)),
    "a translation": ({"source": PASSAGE, "target": THEN}, Item(PASSAGE, solution=THEN)),
    "a patch": ({"problem_statement": Q, "patch": PATCH, "hints_text": THEN}, Item(Q, solution=PATCH)),
    "lists of answers and solutions": (
        {"question": Q, "final_answer": ["8"], "solution": [WORKED, THEN], "context": None, "unit": {"a": [1]}},
        Item(Q, short_answers=("8",), solution=WORKED),
    ),
    "aliases": (
        {"Question": Q, "Answer": {"Aliases": ["An auk"], "Type": "Entity", "Value": "Auks"}},
        Item(Q, short_answers=("Auks", "An auk")),
    ),
    "a date": (
        {"passage": PASSAGE, "qa_pairs": [{"question": Q, "answer": {"number": "", "date": DATE, "spans": []}}]},
        Item(Q, PASSAGE, short_answers=("3 May 1901",)),
    ),
    "multirc": (
        {
            "passage": {
                "text": PASSAGE,
                "questions": [{"question": Q, "answers": [{"text": b, "label": n % 2} for n, b in enumerate(BIRDS)]}],
            }
        },
        Item(Q, PASSAGE, tuple(BIRDS), key=1, other_keys=(3,)),
    ),
    "multirc, hidden": ({"question": Q, "answers": [{"text": b, "idx": n} for n, b in enumerate(BIRDS)]}, HIDDEN),
    "a message in parts": ({"prompt": [{"role": "user", "content": [{"type": "text", "text": Q}]}]}, Item(Q)),
    "race": (
        {"article": PASSAGE, "questions": [Q], "options": [BIRDS], "answers": ["B"]},
        Item(Q, PASSAGE, tuple(BIRDS), key=1),
    ),
    "a question and a prompt that wraps it": ({"question": Q, "prompt": f"Q: {Q}\nA:"}, Item(Q)),
}


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_parquet(records):
    pq.write_table(pa.Table.from_pylist(records), output := io.BytesIO())
    return output.getvalue()


def as_arrow(records, features=None):
    """An Arrow stream with its features, as `save_to_disk` writes one."""
    metadata = {"huggingface": json.dumps({"info": {"features": features or {}}})}
    table = pa.Table.from_pylist(records).replace_schema_metadata(metadata)
    with pa.ipc.new_stream(output := io.BytesIO(), table.schema) as stream:
        stream.write_table(table)
    return output.getvalue()


def as_squad(questions):
    listed = [{"question": question, "answers": [{"text": "Auks", "answer_start": 0}]} for question in questions]
    return json.dumps({"data": [{"title": "Birds", "paragraphs": [{"context": PASSAGE, "qas": listed}]}]})
