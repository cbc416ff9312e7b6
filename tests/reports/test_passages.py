from hypothesis import given
from hypothesis import strategies as st

from tagleak.reports.entries import plain
from tagleak.reports.sections.evidence.copies import copy_of
from tagleak.reports.sections.evidence.passages import corpus_passage, item_parts

MARKS = st.fixed_dictionaries(
    {"kind": st.sampled_from(["word", "answer"]), "start": st.integers(0, 60), "end": st.integers(0, 60)}
)


@given(st.text("ab 𝒳中\n", max_size=40), st.integers(0, 20), st.lists(MARKS, max_size=6))
def test_each_character_has_the_mark_that_covers_it(context, start, marks):
    passage = corpus_passage(context, start, marks)
    assert plain(passage) == context
    for offset, (mark, character) in enumerate(((mark, one) for mark, text in passage for one in text), start):
        covering = sorted(one["kind"] for one in marks if one["start"] <= offset < one["end"])
        assert mark == (covering[0] if covering else "") or (character == " " and not covering)


def test_an_answer_after_a_long_text_is_kept():
    context = "word\t" * 500 + "x" * 5000 + "42"
    marks = [{"kind": "word", "start": 5 * n, "end": 5 * n + 4} for n in range(500)]
    passage = corpus_passage(context, 0, [*marks, {"kind": "answer", "start": 7500, "end": 7502}])
    assert passage[-1] == ("answer", "42") and len(plain(passage)) < 1000


def test_an_item_shows_its_choices_with_the_key_marked():
    item = {
        "context": None,
        "question": "Which?",
        "choices": ["x", "y"],
        "key": 1,
        "other_keys": [],
        "more_texts": [],
        "short_answers": [],
        "solution": None,
    }
    passage = item_parts(item)
    assert plain(passage) == "Which?\nA. x\nB. y" and [text for mark, text in passage if mark == "answer"] == ["y"]


def test_a_sentence_with_no_spans_says_why_no_answer_is_marked():
    row = dict.fromkeys(("rebuilt", "text_match", "sources", "found", "subset", "url", "record_id", "step", "shape"))
    row |= {"corpus": "web", "name": "a.txt", "layout": "files", "similarity": 1, "reason": "Its labels are there."}
    row |= {"level": "labelled", "task": "ner", "levels": [], "context": "So long", "context_start": 0, "marks": []}
    assert "no spans" in copy_of(row, {"ner": ["O", "O"]}).reason
    assert copy_of(row, {"ner": ["O", "B-PER"]}).reason == "Its labels are there."
