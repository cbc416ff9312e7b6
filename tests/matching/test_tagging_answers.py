"""Labels and spans, in notations that the matcher knows nothing of."""

import json

import pytest

from tagleak.core.spans import spans
from tests.matching.conftest import columns

LONG = {"PER": "person", "LOC": "location", "ORG": "organization", "MISC": "miscellaneous"}
STYLE = "background: #7aecec; padding: 0.45em 0.6em; margin: 0 0.25em; line-height: 1; border-radius: 0.35em"
WRONG = {"PER": "LOC", "LOC": "ORG", "ORG": "MISC", "MISC": "PER"}


class Span:
    def __init__(self, words, kind, first, stop):
        self.type, self.long, self.first, self.stop = kind, LONG[kind], first, stop
        self.name = " ".join(words[first:stop])
        self.start = len(" ".join([*words[:first], ""]))
        self.end = self.start + len(self.name)


def marks(notation):
    def write(words, found):
        words = list(words)
        for span in found[::-1]:
            words[span.first : span.stop] = [notation.format(span)]
        return " ".join(words)

    return write


def listed(notation, between, frame="{}\n{}"):
    return lambda words, found: frame.format(" ".join(words), between.join(notation.format(span) for span in found))


def grouped(found):
    return {long: [span.name for span in found if span.long == long] for long in LONG.values()}


NOTATIONS = {
    "elements": marks("<{0.type}>{0.name}</{0.type}>"),
    "brackets": marks("[ {0.name} | {0.long} ]"),
    "links": marks("[{0.name}]({0.long})"),
    "names": listed("{0.name}: {0.type}", "\n"),
    "types first": listed("{0.long}: {0.name}", "; "),
    "prose": listed("{0.name} is a {0.long}.", " "),
    "word offsets": listed("[{0.first}, {0.stop}, '{0.type}']", ", "),
    "character offsets": listed(
        '{{"end": {0.end}, "label": "{0.type}", "start": {0.start}}}', ", ", '{{"text": "{}", "a": [{}]}}'
    ),
    "grouped": lambda words, found: f"Find the entities.\n{' '.join(words)}\n\n{json.dumps(grouped(found))}",
    "styled": marks(f'<mark style="{STYLE}">{{0.name}} <span style="{STYLE}">{{0.type}}</span></mark>'),
    # These ten were made up after the matcher was written.
    "standoff": listed("T1\t{0.type} {0.start} {0.end}\t{0.name}", "\n"),
    "table": listed("| {0.name} | {0.long} |", "\n", "> {}\n\n| Entity | Type |\n|---|---|\n{}"),
    "latex": marks("\\entity{{{0.type}}}{{{0.name}}}"),
    "yaml": listed("  - kind: {0.long}\n    surface: {0.name}", "\n", "sentence: {}\nmentions:\n{}"),
    "answer first": listed('("{0.name}", "{0.type}")', ", ", '{{"found": [{1}], "source": "{0}"}}'),
    "calls": listed("{0.long}(name='{0.name}')", ", ", "text = '{}'\nresult = [{}]"),
    "parallel": lambda words, found: json.dumps(
        {"s": words, "n": [s.name for s in found], "t": [s.type for s in found]}
    ),
    "html": marks('<mark class="entity" style="background: #ddd">{0.name} <span class="label">{0.type}</span></mark>'),
    "arrows": listed("{0.name} -> {0.long}", " / ", "Options: person, location, organization\nText: {}\nAnswer: {}"),
    "ranges": listed("{0.type}@{0.start}-{0.end}", "|", "17\t{}\t{}"),
}


def with_entities(sample):
    return [(n, s) for n, s in enumerate(sample) if len(s.words) > 9 and spans(s.labels["ner"])]


@pytest.mark.parametrize("name", NOTATIONS)
def test_spans_count_in_any_notation(search, sample, name):
    for types, level in ((dict(zip(LONG, LONG, strict=True)), "labelled"), (WRONG, "annotated")):
        for position, sentence in with_entities(sample):
            found = [Span(sentence.words, types[kind], *rest) for kind, *rest in spans(sentence.labels["ner"])]
            text = NOTATIONS[name](sentence.words, found)
            assert search.levels(text, task="ner") == {position: level}, text


def test_too_few_spans_or_too_many_are_other_answers(search, sample):
    position, sentence = next(pair for pair in with_entities(sample) if len(spans(pair[1].labels["ner"])) == 2)
    found = [Span(sentence.words, *span) for span in spans(sentence.labels["ner"])]
    other = next(
        n for n, label in enumerate(sentence.labels["ner"][:-2]) if {label, sentence.labels["ner"][n + 1]} == {"O"}
    )
    for wrong in (
        found[:1],
        sorted([*found, Span(sentence.words, "ORG", other, other + 2)], key=lambda span: span.first),
    ):
        for name in ("elements", "names", "word offsets"):
            assert search.levels(NOTATIONS[name](sentence.words, wrong), task="ner") == {position: "annotated"}, name


def test_an_answer_belongs_to_its_own_record(search, sample):
    (first, one), (second, two) = with_entities(sample)[0], with_entities(sample)[-1]
    answer = [[span.name, span.type] for span in (Span(one.words, *span) for span in spans(one.labels["ner"]))]
    records = [{"text": " ".join(one.words)}, {"entities": answer, "text": " ".join(two.words)}]
    levels = search.levels(json.dumps(records, indent=1), task="ner")
    assert levels[first] == "text" and levels[second] != "labelled"


def test_one_answer_after_a_passage(search, sample):
    passage = sample[:5]
    found = [Span(s.words, *span) for s in passage for span in spans(s.labels["ner"])]
    text = " ".join(" ".join(s.words) for s in passage) + "\n\n" + json.dumps(grouped(found))
    assert search.levels(text, task="ner") == dict.fromkeys(range(5), "labelled")


@pytest.mark.parametrize(
    "write",
    [
        lambda words, labels, _: " ".join(f"{word}/{label.lower()}" for word, label in zip(words, labels, strict=True)),
        lambda words, labels, _: "".join(
            f"{n}\t{w}\t{t.lower()}\n" for n, (w, t) in enumerate(zip(words, labels, strict=True))
        ),
        lambda words, labels, _: f"Tag: {' '.join(words)}\n\n{' '.join(labels)}",
        lambda words, labels, ids: json.dumps({"tokens": words, "y": ids}),
        lambda words, labels, ids: "".join(f"{word} {number}\n" for word, number in zip(words, ids, strict=True)),
    ],
    ids=["lower case", "numbered", "a row", "a list of integers", "a column of integers"],
)
@pytest.mark.parametrize("task", ["pos", "chunk"])
def test_word_labels(search, sample, write, task):
    tagset = sorted({label for sentence in sample for label in sentence.labels[task]})
    long = [(n, s.words, s.labels[task]) for n, s in enumerate(sample) if len(s.words) > 11]
    long = [one for one in long if not any(map(str.isdigit, one[1]))]  # a word may equal the integer before it
    for shift in (0, 3):
        texts = [
            write(w, t[shift:] + t[:shift], [tagset.index(one) for one in t[shift:] + t[:shift]]) for _, w, t in long
        ]
        levels = search.levels(*texts, task=task)
        assert {levels[position] == "labelled" for position, *_ in long} == {not shift}


def test_decoration_alone_is_no_answer(search, sample):
    position, sentence = with_entities(sample)[0]
    numbered = "".join(f"{number}\t{word}\t_\n" for number, word in enumerate(sentence.words))
    linked = marks('<a href="/wiki/some/long/path">{0.name}</a>')(sentence.words, [Span(sentence.words, "PER", 2, 4)])
    assert search.levels(numbered) == search.levels(linked) == {position: "text"}


@pytest.mark.parametrize(
    "write",
    [
        marks("[{0.name}](https://en.wikipedia.org/wiki/Oslo_(place))"),
        marks("[{0.name}](../{0.long}/7)"),
        marks("[{0.name}]({0.long}.md)"),
        marks('<a href="/{0.long}/7">{0.name}</a>'),
        listed("{0.name}: www.example.com/{0.long}?id=7", "\n"),
        listed("{0.name} <mail@example.org>", "\n"),
    ],
    ids=["markdown", "a path", "a file", "html", "a list of links", "e-mail"],
)
def test_an_address_names_no_type(search, sample, write):
    for position, sentence in with_entities(sample):
        text = write(sentence.words, [Span(sentence.words, *span) for span in spans(sentence.labels["ner"])])
        assert search.levels(text) == {position: "text"}, text


def test_the_address_of_a_class_names_its_type(search, sample):
    position, sentence = with_entities(sample)[0]
    found = [Span(sentence.words, *span) for span in spans(sentence.labels["ner"])]
    for span in found:
        span.long = span.long.capitalize()
    text = marks('<span itemtype="https://schema.org/{0.long}">{0.name}</span>')(sentence.words, found)
    assert search.levels(text, task="ner") == {position: "labelled"}


def test_a_grammatical_person_is_no_type(search_of):
    words = "Annika thanked the old ferryman for the quiet crossing over the lake".split()
    search = search_of("test.conll", columns([" ".join(["Annika/B-PER", *words[1:]]), "Oslo/B-LOC slept"]))
    rows = [f"{number}\t{word}\t{'Person=3' if number == 1 else '_'}\n" for number, word in enumerate(words, 1)]
    assert search.levels("".join(rows)) == {0: "text"}
    assert search.levels("".join(rows).replace("=3", "")) == {0: "labelled"}


def test_chance_copies_after_a_sentence_hide_no_answer(search_of):
    """The record's `0, 1` and `C` are sentences too, looked for only once a neighbour of theirs is found."""
    others = [f"Filler sentence number {number} says nothing" for number in range(50)]
    far = "The harbour stayed closed for the whole of the long winter and most of the spring"
    first = "C./B-PER Spearman/I-PER was caught by Moin/B-PER Khan/I-PER before the evening meal was served"
    search = search_of("test.conll", columns([first, *others, far, "0-1 .", "( C )"]))
    words = " ".join(word.partition("/")[0] for word in first.split())
    record = json.dumps([words, [0, 1, "C. Spearman", "PER"], [5, 6, "Moin Khan", "PER"]])
    assert search.levels(record)[0] == search.levels(record, far)[0] == "labelled"
