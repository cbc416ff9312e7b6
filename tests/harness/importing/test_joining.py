"""Results find their items by content."""

from pathlib import Path

import pytest

from tagleak.core.sentences import Item
from tagleak.harness.importing.joining import ItemIndex
from tagleak.harness.importing.logs import Log, Result

GENERIC = "Which of these is true?"
LONG = "A farmer plants 12 rows of beans, with 7 plants in each row, and slugs eat 5 of them. How many plants are left?"
ITEMS = [
    Item("What is 3 + 4?"),
    Item("What is 3 - 4?"),
    Item("True and False is"),
    Item(GENERIC, choices=("Owls hum", "Bees swim")),
    Item(GENERIC, choices=("Moss sings", "Ice burns")),
    Item("Who rang?", context="Ada rang the bell."),
    Item("Who rang?", context="Bo rang his mother."),
    Item(LONG),
    Item('def twice(x):\n    """Double x."""\n'),
    Item("Write a function that counts the owls in a list."),
    Item("Ada sold her boat.", more_texts=("Ada had a boat.",)),
    Item("Ada sold her boat.", more_texts=("Ada is rich.",)),
]


def join(results, items=ITEMS, task="quiz"):
    log = Log(Path(), "lm-eval", task, "", None, results, [], {})
    return {result.name: position for position, result in ItemIndex(items).join(log).items()}


@pytest.mark.parametrize(
    ("prompt", "fields", "position"),
    [
        ("", ["what is 3-4 ?"], 1),
        ("Question: What is 3 + 4?\r\nAnswer:", [], 0),
        ("Q: What is 3 + 4? A:", [], 0),
        ("Q: What is 3 + 4?\nA: 7\n\nQ: What is 3 - 4?\nA:", [], 1),
        ("", ["What is 3 * 4?"], None),
        ("", ["not True and False is"], None),
        ("", [GENERIC, "Ice burns", "Moss sings"], 4),
        (f"{GENERIC}\n(A) Owls hum\n(B) Bees swim", [], 3),
        ("", [GENERIC], None),
        ("Bo rang his mother.\nQuestion: Who rang?\nAnswer:", [], 6),
        (f"Think first. {LONG} Put the number in a box.", [], 7),
        ("", [f"{LONG} Then he plants 2 more."], None),
        ('Complete this:\ndef twice(x):\n\t"""Double x."""', [], 8),
        ("Your task: Write a function that counts the owls in a list. It must pass these tests:", [], 9),
        ("", ["Ada sold her boat.", "Ada is rich."], 11),
    ],
)
def test_a_result_joins_the_item_that_it_asks(prompt, fields, position):
    assert join([Result("0", prompt, fields)]).get("0") == position


def test_a_generic_question_needs_its_choices_unless_the_task_shows_none():
    items = [Item(question, choices=("Owls hum", "Bees swim")) for question in (GENERIC, "What flies?", "What hums?")]
    other = Result("other", fields=[GENERIC, "Rain dries", "Salt is sweet"])
    assert join([other, Result("a", fields=["What barks?"]), Result("b", fields=["What purrs?"])], items) == {}
    shown = [Result(str(row), fields=[items[row].question, *items[row].choices]) for row in (1, 2)]
    assert join([other, *shown], items) == {"1": 1, "2": 2}
    assert join([Result(str(row), item.question) for row, item in enumerate(items)], items) == {"0": 0, "1": 1, "2": 2}


def test_copies_of_an_item_go_by_subject_then_by_answer_then_by_number():
    items = [
        Item("Why?", subject="law", row=0),
        Item("Why?", subject="art", solution="For fun", row=0),
        Item("Why?", subject="art", solution="For money", row=1),
        Item("Why?", subject="art", solution="For money", row=2),
    ]
    assert join([Result("5", fields=["Why?"])], items, task="quiz_law") == {"5": 0}
    results = [Result(name, fields=["Why?", "art", answer]) for name, answer in [("2", "For money"), ("3", "For fun")]]
    assert join(results, items) == {"2": 3, "3": 1}
    results = [Result(name, fields=["Why?", "art", "For money"]) for name in ("10", "9", "11")]
    assert join(results, items) == {"9": 2, "10": 3}


def test_an_example_in_every_prompt_takes_no_result():
    assert join([Result(name, f"Q: What is 3 + 4?\nA: 7\nQ: What is {name}?") for name in ("red", "blue")]) == {}
