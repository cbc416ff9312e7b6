"""The demo's question benchmark: how half of it leaks, and the made-up results of a model that gained from that."""

import json
import random
from collections.abc import Sequence
from string import ascii_uppercase

from ..core.sentences import Item

MADE_UP_MODEL = "made-up-model"
WITH_ANSWERS, TEXT_ONLY = 0, 1  # an item's position modulo 4; the other half does not leak


def _asked(item: Item) -> str:
    return "\n".join([item.question, *(f"{ascii_uppercase[n]}. {text}" for n, text in enumerate(item.choices))])


def leaked_questions(items: Sequence[Item]) -> list[tuple[str, str]]:
    """Subsets and texts: a forum post for each item that leaks with its answer, and a worksheet without answers."""
    posts = [
        f"From last week's pub quiz:\n\n{_asked(item)}\nAnswer: {ascii_uppercase[item.key or 0]}"
        for item in items[WITH_ANSWERS::4]
    ]
    worksheet = "\n\n".join(["Homework. Bring your answers on Monday.", *map(_asked, items[TEXT_ONLY::4])])
    return [*(("StackExchange", post) for post in posts), ("Pile-CC", worksheet)]


def result_files(items: Sequence[Item]) -> dict[str, bytes]:
    """Results as lm-evaluation-harness writes them. No model ran: it is right where the answer leaked, or by luck."""
    draw = random.Random(0)
    samples = [
        {
            "doc_id": position,
            "doc": {"question": item.question, "choices": item.choices, "answer": item.key, "subject": item.subject},
            "filter": "none",
            "metrics": ["acc"],
            "acc": float(position % 4 == WITH_ANSWERS or draw.random() < 0.5),
        }
        for position, item in enumerate(items)
    ]
    summary = {"model_name": MADE_UP_MODEL, "results": {"quiz": {}}}
    return {
        f"made-up-results/{name}": "".join(json.dumps(record) + "\n" for record in records).encode()
        for name, records in (("samples_quiz.jsonl", samples), ("results.json", [summary]))
    }
