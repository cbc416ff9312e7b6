"""An item's parts, from the prompt that a harness made of it. A corpus seldom has them in that harness's layout."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from ..source import Hint

_OPTION = re.compile(r"^[ \t]*\(?([A-Z])[.):][ \t]+", re.MULTILINE)
_QUESTION_LABEL = re.compile(r"^(?:Question|Problem|Q):\s*", re.MULTILINE)
_PASSAGE_LABEL = re.compile(r"^(?:Passage|Context|Article):\s*", re.MULTILINE)
_LAST_LABEL = re.compile(r"(?:\n\s*\w+(?: \w+)?|\s(?:Answer|A)):\s*$")  # such as "Answer:" or "Options:"


def parts_of(
    prompt: str, choices: Sequence[str], right: Sequence[int], answers: Sequence[str]
) -> tuple[dict[str, Any], Hint]:
    """A record and its hint. `right` has the indices of the right choices, and `answers` is for items with none."""
    whole, choices = prompt, [choice.strip() for choice in choices]
    before, options = _cut_options(prompt)
    are_letters = letter_indices(choices, len(options)) == [*range(len(options))]
    right = right if choices else letter_indices(answers, len(options))
    if options and (choices == options or are_letters or (right and not choices)):
        prompt, choices = before, options
    *passage, question = _QUESTION_LABEL.split(_LAST_LABEL.sub("", prompt))
    record: dict[str, Any] = {"question": question.strip() or prompt}
    # More than one such label means worked examples, which are no part of the item.
    if len(passage) == 1 and (context := _PASSAGE_LABEL.split(passage[0], maxsplit=1)[-1].strip()):
        record["context"] = context
    if choices:
        record["choices"] = choices
    target: list[Any] = [*right] if choices and right else [answer.strip() for answer in answers if answer.strip()]
    return record, Hint(whole, choices, target[0] if len(target) == 1 else target or None)


def asks_several(prompt: str) -> bool:
    return len(_QUESTION_LABEL.findall(prompt)) > 1


def letter_indices(answers: Sequence[str], count: int) -> list[int]:
    """The indices that answers such as "B" or "(B)" stand for among `count` choices, if all are such letters."""
    letters, known = [answer.strip(" ()") for answer in answers], [*ascii_uppercase[:count]]
    return [known.index(letter) for letter in letters] if all(letter in known for letter in letters) else []


def _cut_options(prompt: str) -> tuple[str, list[str]]:
    """The text before the last list of options A, B and so on, and those. A list that a question follows is text."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION.finditer(_LAST_LABEL.sub("", prompt)):
        if mark[1] == "A":
            marks = [mark]
        elif marks and mark[1] == ascii_uppercase[len(marks) : len(marks) + 1]:
            marks.append(mark)
    if len(marks) < 2:
        return prompt, []
    last, _, rest = prompt[marks[-1].end() :].partition("\n")
    options = [prompt[mark.end() : following.start()].strip() for mark, following in pairwise(marks)]
    return (prompt, []) if "?" in rest else (prompt[: marks[0].start()], [*options, last.strip()])
