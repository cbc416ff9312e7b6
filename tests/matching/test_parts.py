"""Numbers, formulas, code, long texts and wrappers. Each test's oracle is what it planted."""

import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagleak.matching.normalising.formulas import value
from tests.matching.cases import STORY, item, lettered, story
from tests.matching.conftest import Searcher
from tests.matching.test_copies import made_up

FORMULA = "After a long afternoon the committee wrote {} on the blackboard. What does it come to?"
PROMPT = '''import math


def heaviest_cart(loads: list, limit: int) -> int:
    """Return the weight of the heaviest cart that may still cross the wooden bridge.
    Carts over the limit are turned back at the gate.
    >>> heaviest_cart([410, 950, 720], 800)
    720
    >>> heaviest_cart([], 800)
    0
    """
'''
BODY = (
    "    best = 0\n    for load in loads:\n        if best < load <= limit:\n            best = load\n    return best\n"
)


def searcher(*items):
    return Searcher({"set": {"test": items}})


@pytest.mark.parametrize(
    ("own", "found"),
    [
        ("80,000", "80 000"),
        ("80,000", "80{,}000"),
        ("80,000", "080000"),
        ("12", "twelve"),
        ("42", "forty-two"),
        ("2.50", "2.5"),
        ("10-15", "$10$-$15$"),
        ("10-15 or 7.5", "10 @-@ 15 or 7 @.@ 5"),
        ("10-15", "**10**-**15**"),
        ("what is not 3", "what isn’t 3"),
        ("what it cannot be", "what it can't be"),
        (r"$\frac{1}{2} + x$", r"$\frac12 + x$"),
        (r"$\dfrac{x+1}{3} \cdot \pi$", "(x+1)/3 · π"),
        (r"$x^2 \le \sqrt{50}$", "x² ≤ √50"),
        ("x ≥ 7/9", r"$x \geq \frac{7}{9}$"),
        (r"$43 \times 5$", r"43×543 \times 543×5"),
    ],
)
def test_a_formula_is_compared_by_what_it_says(own, found):
    [match] = searcher(item(FORMULA.format(own))).matches(FORMULA.format(found))
    assert match.is_exposed and match.copy.is_exact


@pytest.mark.parametrize(
    ("own", "found"),
    [
        ("80,000", "80,500"),
        ("80", "80,000"),
        ("40", "forty-two"),
        ("what is 3", "what isn't 3"),
        ("12", "n"),
        (r"$\frac{1}{2}$", r"$\frac{2}{1}$"),
        (r"$x \le 5$", "x ≥ 5"),
    ],
)
def test_another_formula_is_another_problem(own, found):
    assert searcher(item(FORMULA.format(own))).levels(FORMULA.format(found)) == {}


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        (r"\frac{5}{3}", "5/3", "3/5"),
        ("5/3", r"\dfrac{5}{3}", r"\frac{5}{4}"),
        ("30", "030", "300"),
        ("4", "4.0", r"\frac{4}{3}"),
        ("70000", "70{,}000", "7{,}000"),
        ("0.5", r"\tfrac12", "0.05"),
        (r"9\pi", "9π", "9"),
        (r"\frac{x+1}{2}", "(x+1)/2", "x+1/2"),
    ],
)
def test_an_answer_is_compared_by_its_value(gold, right, wrong):
    search = searcher(item(story(19), gold))
    assert value(gold) == value(right) != value(wrong)
    for reply in ("So it is $\\boxed{{{}}}$.", "answer: {}"):
        levels = [search.levels(f"{story(19)}\n\n{reply.format(one)}") for one in (right, wrong)]
        assert levels == [{0: "labelled"}, {0: "annotated"}], reply


def test_an_answer_may_follow_long_reasoning_or_a_whole_exam():
    reasoning = "Let me look at that once more. " * 5000
    assert searcher(item(story(19), "216")).levels(f"{story(19)}\n\n{reasoning}So we get 216.") == {0: "labelled"}
    questions = [item(story(first + 15, first), choices=("ash", "elm", "oak"), key=1) for first in (20, 40, 60)]
    exam = "".join(f"{n}. {one.item.question}{lettered(one.item.choices)}\n\n" for n, one in enumerate(questions, 1))
    for key in ("Answer key\n1. B\n2. C\n3. B", "Answers: 1-B, 2-C, 3-B"):
        assert searcher(*questions).levels(exam + key) == {0: "labelled", 1: "annotated", 2: "labelled"}


@pytest.mark.parametrize("line", ["{}\n", "<p>{}</p>\n", "<div><p>{}</p></div>"])
def test_choices_and_their_key_in_paragraphs(line):
    search = searcher(item(story(19) + "?", choices=("164%", "1.64%", "0.45%"), key=0))
    asked, other = [story(19) + "?", "A. 164%", "B. 1.64%", "C. 0.45%"], ["Why do puffins dig?", "Answer: A"]
    for after, level in ((["Answer: A"], "labelled"), (["Answer: B"], "annotated"), (other * ("<" in line), "text")):
        assert search.levels("".join(map(line.format, asked + after))) == {0: level}


def test_a_short_question_with_other_choices_is_in_doubt():
    search = searcher(item(story(14), choices=("ash", "elm", "oak"), key=1))
    assert search.levels(story(14) + lettered(("gin", "rum", "tea"))) == {0: "too_short"}
    assert search.levels(story(14)) == {0: "text"}
    formulas = (r"\hat{y} = \alpha x", r"\hat{y} = \beta", r"\hat{u} = \gamma")
    assert searcher(item(story(14), choices=formulas, key=1)).levels(story(14) + lettered(formulas)) == {0: "text"}
    assert search.levels(f"[INST] {story(14)}{lettered(('ash', 'elm', 'oak'))} [/INST] elm </s>") == {0: "labelled"}


@pytest.mark.parametrize(
    ("own", "found"),
    [
        (" crates", "\n32  crates"),
        ("ferry", "ferry[3]"),
        ("10-15", "10 15"),
        ("ferry", "[ferry](https://example.org/a/4)"),
    ],
)
def test_numbering_and_links_change_nothing(own, found):
    question = "How many crates does the northern ferry carry in 10-15 stormy winter days?"
    assert searcher(item(question, "216")).levels(question.replace(own, found) + "\nAnswer: 216") == {0: "labelled"}


def test_a_long_text_with_another_sign_is_in_doubt():
    assert searcher(item(story(60) + " Is 3 + 4 even?")).levels(story(60) + " Is 3 - 4 even?") == {0: "too_short"}


def test_the_last_line_of_a_page_is_no_reply():
    search, asked = searcher(item(story(19) + "?", "Tarnow")), story(19) + "?\n\n"
    assert search.levels(asked + "Velsund") == {0: "annotated"}
    assert search.levels(f"{story(200, 60)}\n\n{asked}Thanks for reading.") == {0: "text"}


def test_an_item_is_not_clean_where_its_long_choices_stand():
    choices = story(40, 20), story(60, 40)
    search = searcher(item("To bend a conduit,", choices=choices, key=0))
    assert search.levels("To end a pipe," + lettered(choices)) == {0: "too_short"}
    assert search.levels("To bend a conduit," + lettered(choices) + "\nAnswer: A") == {0: "labelled"}


def test_a_number_needs_no_unit():
    assert searcher(item(story(19), "16 (crates)")).levels(story(19) + "\nThe answer is 16.") == {0: "labelled"}


def test_code_with_no_tests_may_be_renamed_or_numbered():
    search, lines = searcher(item(PROMPT, solution=BODY)), (PROMPT + BODY).splitlines(keepends=True)
    assert search.levels(PROMPT + BODY.replace("best", "top_weight").replace("load", "one_cart")) == {0: "labelled"}
    assert search.levels("".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1))) == {0: "labelled"}


def test_code_may_be_cut_renamed_or_reordered():
    search = searcher(item(PROMPT, solution=BODY, tests=("assert candidate([5], 9) == 5",)))
    description, examples = PROMPT[: PROMPT.index("    >>>")], PROMPT[PROMPT.index("    >>>") :]
    renamed = (PROMPT + BODY).replace("heaviest_cart", "f").replace("load", "v").replace("best", "w")
    docstring = textwrap.dedent(description.split('"""')[1])
    for text in (description + '    """\n' + BODY, renamed, f"{examples}\n{docstring}\n{BODY}"):
        assert search.levels(text) == {0: "labelled"}, text
    assert search.levels(docstring) == search.levels(PROMPT + "    return max(loads)") == {0: "text"}
    assert search.levels("def heaviest_cart(loads, limit):\n    return max(loads)") == {}


@pytest.mark.parametrize("length", [100, 2000, 6000])
def test_no_length_is_special(length):
    draw = random.Random(length)
    [words] = made_up(draw, 1, length)
    search, middle = searcher(item(" ".join(words))), length // 2
    misspelt = [*words[:middle], words[middle] + "q", *words[middle + 1 :]]
    edits = [
        misspelt,
        words[:middle] + words[middle + 30 :],
        words[middle:] + words[:middle],
        words[: length * 6 // 10],
    ]
    assert [search.levels(" ".join(edited)) for edited in edits] == [{0: "text"}] * 4
    assert search.levels(" ".join(words[: length // 4])) == {}


def test_a_class_is_read_whole():
    pairs = [(story(n + 12, n), story(n + 20, n + 12)) for n in range(0, 160, 20)]
    classes = ["entailment", "not_entailment"] * 4
    search = searcher(*(item(a, kind, more_texts=(b,)) for (a, b), kind in zip(pairs, classes, strict=True)))
    asked = "Premise: {}\nHypothesis: {}\n\n".format(*pairs[0])
    assert [search.levels(asked + reply) for reply in ("entailment", "not entailment", "")] == [
        {0: "labelled"},
        {0: "annotated"},
        {0: "text"},
    ]


parts = st.sampled_from(
    [*STORY[:40], "3", "-7", "1,200", "x^2", r"$\frac{1}{2}$", "(", ")", "?", "\n", "\n\n", "not", "é"]
)


@settings(max_examples=150)
@given(st.lists(st.lists(parts, min_size=3, max_size=120).map(" ".join), min_size=1, max_size=4), st.data())
def test_a_verbatim_item_is_never_clean(questions, data):
    search = searcher(*map(item, questions))
    position = data.draw(st.integers(0, len(questions) - 1))
    copy = data.draw(st.sampled_from([str, str.upper, lambda text: " ".join(text.split())]))(questions[position])
    before, after = (data.draw(st.sampled_from(["", "\n", " and so ", ". 12 ", story(30) + " "])) for _ in range(2))
    levels = search.levels(f"{before} {copy} {after}")
    assert search.search.targets.is_too_short[position] or search.search.targets.first_twin[position] in levels
