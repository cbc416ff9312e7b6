"""Whatever stands around a copy, or within it, the matcher does not fail, and its marks lie in the text."""

from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.matching.cases import CHOICES, WORK, item, story, tagged
from tests.matching.conftest import Searcher

DATASET = [
    item(story(19) + " How many?", "38", solution=" ".join(WORK) + "\n#### 38"),
    item(story(40, 20), choices=CHOICES[:4], key=2),
    item(r"Compute $\frac{3}{4} + \sqrt{x^2}$ for the heaviest lantern, where $x = 1,000$.", r"\frac{4003}{4}"),
    item("Who keeps the ledger?", "Oskar Prell", context=story(110, 50)),
    item('def count_puffins(nests):\n    """Count puffins in nests.\n    >>> count_puffins([])\n    0\n    """'),
    item(story(130, 112), "yes", more_texts=(story(145, 130),)),
]
SENTENCES = [tagged(story(160, 146)), tagged("Thanks , Oskar", "NOUN PUNCT PROPN"), tagged(story(175, 160))]
TEXTS = [text for one in DATASET + SENTENCES for text in (*one.as_item().texts, one.as_item().context) if text]
SCRAPS = [
    *r"""\boxed{} \boxed{ \boxed{\text{38}} \frac{}{} \frac1 $ $$ \( \n \u00 \\ { } [ ] ( ) " ' < > </p> <b> &amp; &#0;
    #### Answer: answer: label: ground_truth: Answers 1. 2) (C) C. C yes no 38 0 -1 1/0 1,000 . ? : | - ** ``` ²
    ½ ٣ İ ß ﬁ 汉 é B-PER O NOUN /PROPN _ None [] {} </think>""".split(),
    *["\n", "\n\n", " ", "  ", "\t", "\0", "\r\n", "\u200b", "\u0301", "The answer is ", "9" * 5000, *CHOICES[:4]],
]


@cache
def searcher():
    return Searcher({"items": {"test": DATASET}, "sentences": {"test": SENTENCES}})


@st.composite
def edited(draw):
    text = draw(st.sampled_from(TEXTS))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(["", *SCRAPS])) + text[at + draw(st.integers(0, 12)) :]
    return text


scraps = st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)


@settings(max_examples=500)
@given(st.lists(st.tuples(scraps, edited(), scraps).map("".join), min_size=1, max_size=3).map("".join))
@example(TEXTS[0] + "\nPut your answer in \\boxed{}.\n\nIt is 7.")
def test_any_record_is_judged(text):
    for match in searcher().matches(text):
        assert match.verdict.reason.endswith(".")
        spans = [(match.copy.start, match.copy.end), *(mark for answer in match.answers for mark in answer.marks)]
        assert all(0 <= start <= end <= len(text) for start, end in spans)
