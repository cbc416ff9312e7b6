"""Which fields of a record hold the parts of an item."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from string import ascii_uppercase

from ...nested import field_value
from ..settings import DatasetSettings
from ..source import Record


class ItemError(ValueError):
    """Why a record is no item. The caller knows its file and line."""


@dataclass(frozen=True)
class Fields:
    """A field's name for each part of an item."""

    question: str | None = None
    context: str | None = None
    choices: tuple[str, ...] = ()  # one field with all of them, or a field for each
    answer: str | None = None
    other_answers: str | None = None  # which are right too, as a list or between semicolons
    solution: str | None = None
    tests: str | None = None
    subject: str | None = None

    def __str__(self) -> str:
        parts = {part: (names,) if isinstance(names, str) else names for part, names in asdict(self).items() if names}
        return "; ".join(f"{part.replace('_', ' ')}: {', '.join(names)}" for part, names in parts.items())


# The benchmarks whose fields would be ambiguous or unknown by their names alone. Names are compared by `_plain`.
_PUBLISHED = (
    Fields("prompt", solution="canonicalsolution", tests="test"),  # HumanEval
    Fields("text", solution="code", tests="testlist"),  # MBPP
    Fields("prompt", solution="code", tests="testlist"),  # its sanitized part
    Fields("ctx", choices=("endings",), answer="label"),  # HellaSwag
    Fields("ctx", choices=("endings",)),
    Fields("question", answer="bestanswer", other_answers="correctanswers"),  # TruthfulQA
    Fields("question", choices=("mc1targets",)),
    Fields("problem", solution="solution", subject="type"),  # MATH
)
_QUESTIONS = "question|problem|query|questiontext|stem"
_TEXTS = "prompt|inputs?|text|sentence|instruction|goal"  # questions only beside choices or an answer
_ANSWERS = "answers?|answerkey|targets?|correctanswer|finalanswer"
_CHOICES = "choices|options|endings|answerchoices|candidates|targetscores"
_ONE_CHOICE = re.compile(r"(|option|choice|answer|ending|sol|op)([a-j]|(?<=[a-z])[0-9])")
# For each part, patterns for its name. The first pattern that fits any field decides.
_NAMES = {
    "question": (f"{_QUESTIONS}|prompt", _TEXTS),
    "context": ("context|passage|paragraph|article|story",),
    "answer": (f"{_ANSWERS}|label|gold", "(answer|correct|gold|label)(index|idx|id|letter|option|choice)?|key|output"),
    "solution": ("solution|canonicalsolution",),
}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _named(names: Iterable[str], pattern: str) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, _plain(name))]


def _choice_fields(names: Iterable[str]) -> tuple[str, ...]:
    """Fields such as A, B, C or option1, option2."""
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        if match := _ONE_CHOICE.fullmatch(_plain(name)):
            groups.setdefault(match[1], {})[match[2]] = name
    runs = (group for group in groups.values() if {"a", "b"} <= group.keys() or {"1", "2"} <= group.keys())
    return next((tuple(name for _, name in sorted(group.items())) for group in runs), ())


def names_an_item(names: Sequence[str], alone: bool = False) -> bool:
    """Whether these are the fields of a question with choices or an answer. With `alone`, a question is enough."""
    if _named(names, _QUESTIONS) and (alone or _named(names, "|".join(_NAMES["answer"]))):
        return True
    beside = _named(names, f"{_ANSWERS}|bestanswer|{_CHOICES}|{_NAMES['solution'][0]}") or _choice_fields(names)
    return bool(beside and _named(names, f"{_QUESTIONS}|{_TEXTS}|ctx"))


def is_lettered_row(cells: Sequence[str]) -> bool:
    """Whether cells are a question, some choices, and the letter of one of them."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) > 3 and " " in filled[0] and filled[-1].upper() in list(ascii_uppercase[: len(filled) - 2])


def find_fields(record: Record, settings: DatasetSettings) -> Fields:
    """The fields that the settings give, and for the other parts those that their names suggest."""
    given = Fields(
        question=_given(record, settings.question_field),
        context=_given(record, settings.context_field),
        choices=tuple(filter(None, (_given(record, name) for name in settings.choices_fields))),
        answer=_given(record, settings.answer_field),
        subject=_given(record, settings.subject_field),
    )
    fields = replace(_published(record, given) or Fields(), **{part: v for part, v in asdict(given).items() if v})
    taken = {*asdict(fields).values(), *fields.choices}
    free = [name for name in record if name not in taken]
    if not fields.question and not names_an_item(list(record), alone=True) and not settings.names_item_fields:
        raise ItemError(
            f"no list of words and no question among its fields ({', '.join(record)}). "
            "Give --word-column for words, --question-field for questions, or --text-field for plain text."
        )
    is_published = bool(fields.question) and not given.question
    for part, patterns in _NAMES.items():
        if not getattr(fields, part) and not (is_published and part == "answer" and fields.choices):
            found: list[str] = next(filter(None, (_named(free, pattern) for pattern in patterns)), [])
            fields = replace(fields, **{part: _only(found, part)})  # type: ignore[arg-type]
    if not fields.question:
        raise ItemError(f"no question among its fields ({', '.join(record)}). Give --question-field.")
    if not fields.choices:
        listed = _only(_named(free, _CHOICES), "choices")
        fields = replace(fields, choices=(listed,) if listed else _choice_fields(free))
    if isinstance(nested := field_value(record, fields.question or ""), dict) and "stem" in nested:  # as in ARC
        inner = (f"{fields.question}.choices",) if "choices" in nested else ()
        fields = replace(fields, question=f"{fields.question}.stem", choices=fields.choices or inner)
    subjects = _named(free, "subject") or _named(free, "category")
    return replace(fields, subject=fields.subject or next(iter(subjects), None))


def _only(candidates: list[str], part: str) -> str | None:
    if len(candidates) > 1 and part != "solution":
        raise ItemError(f"the {part} could be in {' or '.join(map(repr, candidates))}. Choose with --{part}-field.")
    return candidates[0] if candidates else None


def _given(record: Record, name: str | None) -> str | None:
    if name is None or name in record or field_value(record, name) is not None:
        return name
    if alike := [field for field in record if field.casefold() == name.casefold()]:
        return alike[0]
    raise ItemError(f"has no field {name!r}. The fields are: {', '.join(record)}.")


def _published(record: Record, given: Fields) -> Fields | None:
    names = list(record)
    if names[:4] == ["1", "2", "3", "4"] and not given.question:  # MMLU's files have no header
        return Fields("1", choices=tuple(names[1:-1]), answer=names[-1])
    actual = {_plain(name): name for name in names}
    for form in _PUBLISHED:
        parts = {part: name for part, name in asdict(form).items() if name and part != "choices"}
        if {*parts.values(), *form.choices} <= actual.keys():
            choices = tuple(actual[name] for name in form.choices)
            return Fields(choices=choices, **{part: actual[name] for part, name in parts.items()})
    return None
