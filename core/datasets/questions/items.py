"""Items from records."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...nested import field_value
from ...sentences import Item, Sentence
from ...wording import storable
from ..discovery import subject_of
from ..source import DatasetFile, Record, Source, id_of
from .answers import final_answer, is_solution, listed_answers, listed_tests, yes_or_no
from .choices import NOTATIONS, Choices, notations_of, read_choices, split_options, text_of
from .fields import Fields, ItemError, find_fields

_IDS = ("id", "task_id", "qid", "unique_id", "question_id", "idx", "ind")


def read_items(source: Source) -> DatasetFile | None:
    """One item for each record."""
    if not source.records:
        return None
    rows, extents, path = source.records.rows, source.records.extents, source.path
    every_field = {name: value for row in rows for name, value in row.items()} | rows[0]
    with _at(path, None):
        fields = find_fields(every_field, source.settings)
    questions = []
    for row, extent in zip(rows, extents, strict=True):
        with _at(path, extent.start + 1):
            questions.append(_question(row, fields))
    notations = _notations(rows, [choices for _, choices in questions], fields)
    # The files of MMLU and BBH are named after their subjects, and their records name none.
    subject = subject_of(path) if fields.question == "1" or set(rows[0]) == {"input", "target"} else None
    ids = tuple(name for wanted in _IDS for name in every_field if name.lower() == wanted)
    sentences = []
    for number, (row, extent, question) in enumerate(zip(rows, extents, questions, strict=True)):
        with _at(path, extent.start + 1):
            item = _item(row, fields, *question, notations)
        item = replace(item, subject=item.subject or subject, file=storable(path.name), row=number)
        sentences.append(Sentence(tuple(item.question.split()), sent_id=id_of(row, ids), item=item))
    return DatasetFile(sentences, extents, f"{fields}; key written as: {notations[0]}" if notations else str(fields))


@contextmanager
def _at(path: Path, line: int | None) -> Iterator[None]:
    try:
        yield
    except ItemError as error:
        raise InputError(path, line, str(error)) from error


def _value(record: Record, name: str | None) -> Any:
    return field_value(record, name) if name else None


def _question(record: Record, fields: Fields) -> tuple[str, Choices]:
    question = text_of(_value(record, fields.question))
    if fields.choices:
        choices = read_choices([field_value(record, name) for name in fields.choices])
    else:
        question, choices = (question, Choices()) if fields.solution else split_options(question)
    if not question.strip():
        raise ItemError(f"no question in {fields.question!r}.")
    return question, choices


def _key(record: Record, fields: Fields) -> Any:
    """What names the right choice, or None where it is hidden. pandas writes NaN for that."""
    key = _value(record, fields.answer)
    key = key[0] if isinstance(key, list) and len(key) == 1 else key
    return None if key in (None, -1, []) or str(key).strip() == "" or key != key else key


def _notations(records: Sequence[Record], choices: Sequence[Choices], fields: Fields) -> list[str]:
    keys = [(_key(record, fields), listed) for record, listed in zip(records, choices, strict=True) if listed.texts]
    counts_from_one = len(fields.choices) > 1 and not fields.choices[0].endswith("0")
    return notations_of([key for key in keys if key[0] is not None], counts_from_one)


def _item(record: Record, fields: Fields, question: str, choices: Choices, notations: list[str]) -> Item:
    item = Item(
        question,
        context=text_of(_value(record, fields.context)) or None,
        choices=choices.texts,
        solution=text_of(_value(record, fields.solution)) or None,
        tests=listed_tests(_value(record, fields.tests)),
        subject=text_of(_value(record, fields.subject)).strip() or None,
    )
    if choices.texts and (key := _key(record, fields)) is not None:
        indices = (NOTATIONS[name](key, choices) for name in notations)
        if (index := next((index for index in indices if index is not None), None)) is not None:
            return replace(item, key=index)
        if fields.choices:  # choices that were cut from a question may be miscut, as a few of BBH's are
            raise ItemError(f"the answer {str(key)[:40]!r} names none of the {len(choices.texts)} choices.")
    elif choices.texts:
        right = [index for index, flag in enumerate(choices.flags) if flag]
        if len(right) == 1:
            return replace(item, key=right[0])
        return replace(item, short_answers=tuple(choices.texts[index] for index in right))
    return _with_open_answer(item, record, fields)


def _with_open_answer(item: Item, record: Record, fields: Fields) -> Item:
    value = _value(record, fields.answer)
    if fields.answer == "label" and item.context and value in (-1, 0, 1):  # BoolQ, as SuperGLUE has it
        value = None if value == -1 else bool(value)
    answers = list(yes_or_no(value)) or listed_answers(value)
    solution = item.solution
    if not solution and isinstance(value, str) and answers and is_solution(value) and not fields.other_answers:
        solution = answers.pop()
    if solution and not answers and not fields.tests:
        answers = listed_answers(final_answer(solution))
    others = _value(record, fields.other_answers)
    answers += listed_answers(others.split(";") if isinstance(others, str) else others)
    return replace(item, solution=solution, short_answers=tuple(dict.fromkeys(answer.strip() for answer in answers)))
