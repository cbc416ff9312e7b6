"""The answer to a question that has no choices: a short one, or a worked solution that ends in one."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...sentences import Item
from ..names import named, plain
from ..source import is_strings
from .texts import text_of

_LONGEST_SHORT_ANSWER = 200  # characters
_YES_OR_NO = {"true": ("true", "yes"), "false": ("false", "no")}
_PATCH_STARTS = ("diff --git", "--- ")
_MAX_DEPTH = 8


def with_answers(item: Item, value: Any, aliases: Any = None) -> Item:
    """An item with the answers in a field. A long one is its solution, and may end in a short one."""
    answers = list(_YES_OR_NO[text_of(value)]) if isinstance(value, bool) else listed_answers(value)
    solution = item.solution
    if not solution and isinstance(value, str) and answers and not aliases and is_solution(value):
        solution = answers.pop()
    elif not solution and item.more_texts:  # a reference for each turn
        solution = "\n\n".join(filter(is_solution, answers)) or None
        answers = [answer for answer in answers if not is_solution(answer)]
    if solution and not answers and not item.tests and not solution.startswith(_PATCH_STARTS):
        answers = listed_answers(final_answer(solution))
    answers += listed_answers(aliases.split(";") if isinstance(aliases, str) else aliases)
    return replace(item, solution=solution, short_answers=tuple(dict.fromkeys(map(str.strip, answers))))


def listed_answers(value: Any, depth: int = 0) -> list[str]:
    """The texts in a field: one, a list, or those inside an object, as in SQuAD, TriviaQA and DROP."""
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return [text for inner in value for text in listed_answers(inner, depth + 1)]
    if isinstance(value, Mapping) and depth < _MAX_DEPTH and (names := named(value, "inner_answer")):
        return listed_answers([_whole(name, value[name]) for name in names], depth + 1)
    return [text] if (text := text_of(value)).strip() and value == value else []  # pandas writes NaN for nothing


def _whole(name: str, value: Any) -> Any:
    """A date comes in pieces, and several spans are one answer together."""
    if isinstance(value, Mapping) and plain(name) == "date":
        return " ".join(filter(None, (text_of(value.get(piece)) for piece in ("day", "month", "year"))))
    return [", ".join(value), *value] if plain(name) == "spans" and is_strings(value) else value


def is_solution(answer: str) -> bool:
    return len(answer) > _LONGEST_SHORT_ANSWER or "\n" in answer.strip() or bool(final_answer(answer))


def final_answer(solution: str) -> str | None:
    """What follows the last `####`, as in GSM8K, or stands in the last `\\boxed`, as in MATH."""
    _, mark, after = solution.rstrip().rpartition("####")
    if mark and "\n" not in after:
        return after.strip() or None
    boxes = list(re.finditer(r"\\(?:boxed|fbox)(?:\s*{|\s+([^\s$]+))", solution))
    if not boxes or boxes[-1][1]:
        return boxes[-1][1] if boxes else None
    rest, depth = solution[boxes[-1].end() :], 1
    for brace in re.finditer(r"\\.|[{}]", rest):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return rest[: brace.start()].strip() or None
    return None


def listed_tests(value: Any) -> tuple[str, ...]:
    """A list of statements, or the lines of a test program that assert something."""
    if isinstance(value, str):
        return tuple(line.strip() for line in text_of(value).split("\n") if line.lstrip().startswith("assert "))
    return tuple(listed_answers(value)) if is_strings(value) else ()
