"""What the text beside a copy gives as its answer. There is a module for each kind of task."""

from ....core.sentences import Item, Sentence
from ....core.spans import SPAN_TASKS
from .choices import read_choices
from .layout import layout_of
from .records import Answer, Reading, Record
from .short_answers import read_short_answer
from .solutions import has_tests, read_solution
from .spans import read_spans
from .word_labels import read_word_labels


def read_answers(sentence: Sentence, record: Record, labels: frozenset[str], classes: tuple[str, ...]) -> Reading:
    """`labels` are all that the sentence's dataset has, and `classes` the answers that many of its items have."""
    if sentence.item:
        return _read_item(sentence.item, record, classes)
    layout, tasks = layout_of(sentence, record.copy), list(sentence.labels) or ["none"]
    by_task = read_word_labels(sentence, tasks, record, layout, labels)
    compared = {task for task, answer in by_task.items() if answer.agreement is not None}
    if as_spans := [task for task in tasks if task in SPAN_TASKS and task not in compared]:
        by_task |= read_spans(sentence, as_spans, record, layout, labels)
    return Reading([by_task[task] for task in tasks if task in by_task])


def _read_item(item: Item, record: Record, classes: tuple[str, ...]) -> Reading:
    (choices, key), solution = read_choices(item, record), read_solution(item, record)
    answers: list[Answer] = list(filter(None, [key, read_short_answer(item, record, classes), solution]))
    best = sorted(answers, key=lambda answer: not answer.labelled)[:1]
    if solution and best[0] is not solution:  # all that gives the answer away is marked
        best = [Answer(solution.task, True, 1.0, [*best[0].marks, *solution.marks])]
    return Reading(best, choices, bool(solution and solution.agreement == 1) or has_tests(item, record))
