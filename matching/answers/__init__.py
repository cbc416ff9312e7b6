"""The reading step: what the text beside a copy gives as its answer. There is a module for each kind of task."""

from ...core.sentences import Item, Sentence
from ...core.spans import SPAN_TASKS
from .choices import read_choices
from .layout import layout_of
from .records import Answer, Reading, Record
from .short_answers import read_short_answer
from .solutions import has_most_of, read_solution
from .spans import read_spans
from .word_labels import read_word_labels


def read_answers(sentence: Sentence, record: Record, labels: frozenset[str]) -> Reading:
    """`labels` are all that the sentence's dataset has."""
    if sentence.item:
        return _read_item(sentence.item, record)
    layout, tasks = layout_of(sentence, record.copy), list(sentence.labels) or ["none"]
    by_task = read_word_labels(sentence, tasks, record, layout, labels)
    compared = {task for task, answer in by_task.items() if answer.agreement is not None}
    if as_spans := [task for task in tasks if task in SPAN_TASKS and task not in compared]:
        by_task |= read_spans(sentence, as_spans, record, layout, labels)
    answers = [by_task[task] for task in tasks if task in by_task]
    return Reading(answers, any(not answer.is_open or answer.marks for answer in answers))


def _read_item(item: Item, record: Record) -> Reading:
    has_choices, key = read_choices(item, record)
    answers: list[Answer] = list(filter(None, [key, read_short_answer(item, record), read_solution(item, record)]))
    best = sorted(answers, key=lambda answer: not answer.labelled)[:1]
    if item.choices:
        return Reading(best, has_choices)
    belongings = (text for text in (item.context, "\n".join(item.tests)) if text)
    return Reading(best, any(has_most_of(text, record.text) for text in belongings) or any(a.labelled for a in best))
