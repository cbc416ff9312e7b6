"""Documents with annotated sentences."""

import pyarrow as pa

from tagleak.core.language import languages
from tagleak.scanner.shapes.treebank import treebank_sentences
from tests.fuzz.sentence import NER, POS, WORDS
from tests.scanner.shapes.test_shapes import FINDER, SHAPES

GUIDES = ("tagleak.scanner.shapes",)


def check(data, folder):
    text = data.decode("utf-8", "replace")
    found = FINDER.sentences(text)
    languages([sentence.words for sentence in found])
    for sentence in found:
        assert 0 <= sentence.start < len(text) and sentence.labels
        for labels in sentence.labels.values():
            assert len(pa.array(labels, pa.string())) == len(pa.array(sentence.words, pa.string())) > 0
    if fast := treebank_sentences(text):  # it needs no convincing, so it may find more than the lexers
        assert sum(len(one.words) for one in fast) >= sum(len(one.words) for one in FINDER.lexed_sentences(text))
    return [tuple(sentence.words) for sentence in found]


def seeds():
    return [shape([(WORDS, labels)] * 2).encode() for shape in SHAPES.values() for labels in (POS, NER)]
