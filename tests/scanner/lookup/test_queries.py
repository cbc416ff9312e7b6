import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tagleak.core.sentences import Item, Sentence
from tagleak.scanner.lookup.passages import stitched
from tagleak.scanner.lookup.queries import Queries


def first_queries(sentences):
    return [ladder[0] for ladder in Queries(sentences).of(sentences[0])]


def test_the_words_of_a_template_are_passed_over():
    stem = "The following paragraphs each describe a set of three objects arranged in a fixed order"
    things = ["walnut kumquat persimmon tamarind", *(f"thing{n} object{n} matter{n} stuff{n}" for n in range(30))]
    assert first_queries([Sentence((), item=Item(f"{stem} {thing}")) for thing in things])[0].endswith(things[0][7:])


def test_each_text_of_an_item_is_asked_for():
    item = Item("Yes.", more_texts=("Seventeen trawlers left for Lerwick",))
    assert any("trawlers left for" in query for query in first_queries([Sentence((), item=item)]))


def test_a_tagged_sentence_is_asked_for_as_people_write_it():
    words = ("We", "do", "n't", "know", ",", "said", "Okonkwo", ".")
    queries = first_queries([Sentence(words, {"pos": ("X",) * 8})])
    assert {"don't know, said Okonkwo", "do n't know , said Okonkwo", "\n7\tOkonkwo\t", "\nOkonkwo X"} <= set(queries)
    assert first_queries([Sentence(("我们", "明天", "在", "北京", "见面"))])[0] == "们明天在北京见面"


@settings(max_examples=40)
@given(st.text(st.sampled_from('ab é東𝔸."\n\t'), max_size=400) | st.text(max_size=200))
def test_a_query_is_in_its_item_and_within_the_limits(question):
    sentence = Sentence((), item=Item(question))
    for query in (query for ladder in Queries([sentence]).of(sentence) for query in ladder):
        assert query and query in question and len(query.encode()) <= 500


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(1, 8)), min_size=1, max_size=8))
def test_passages_that_overlap_become_one(windows):
    text = random.Random(0).randbytes(4000).hex()
    spans = [(start // 200 * 200, start // 200 * 200 + 200 * size + 100) for start, size in windows]
    merged = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    assert sorted(stitched(text[a:b] for a, b in spans)) == sorted(text[a:b] for a, b in merged)
