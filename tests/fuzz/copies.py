"""Documents through the whole matcher, for a treebank."""

from functools import cache

from tagleak.core.datasets import read_files
from tagleak.core.packing import packed
from tests.corpora import write
from tests.matching.conftest import Searcher
from tests.matching.test_tagging_answers import NOTATIONS, Span
from tests.scanner.shapes.test_shapes import SHAPES

GUIDES = ("tagleak.matching",)
WORDS = "Marlo Venn of Tarrow Mills sold 12 grey café chairs to the harbour master in Oslo .".split()
POS = "PROPN PROPN ADP PROPN PROPN VERB NUM ADJ NOUN NOUN ADP DET NOUN NOUN ADP PROPN PUNCT".split()
NER = "B-PER I-PER O B-ORG I-ORG O O O O O O O O O O B-LOC O".split()
PLANTED = "Seventeen quiet herons waded through the flooded orchard before anybody had opened a single shutter ."


@cache
def _search(folder):
    others = [[(word, "X", "O") for word in text.split()] for text in ("They were not all that dear .", PLANTED)]
    sentences = [zip(WORDS, POS, NER, strict=True), *others]
    text = "".join("".join(" ".join(row) + "\n" for row in rows) + "\n" for rows in sentences)
    return Searcher(read_files(write(folder / "set" / "test.txt", text)))


def checked(search, data, planted):
    """A document's matches lie in it, its neighbours in a block change nothing, and it hides no copy after it."""

    def found(*documents):
        matches = search.search.matches(*packed(documents), range(0, 10**6 * len(documents), 10**6))
        return [match for match in matches if match.copy.document.number == len(documents) // 2]

    def summary(matches):
        return [(m.row, m.copy.start, m.copy.end, m.evidence.coverage, m.is_exposed, m.answers) for m in matches]

    matches, length = found(data), len(data.decode("utf-8", "replace"))
    for match in matches:
        assert 0 <= match.copy.start < match.copy.end <= length and 0 <= match.evidence.coverage <= 1
        for answer in match.answers:
            assert 0 <= (answer.agreement or 0) <= 1
            assert all(0 <= start <= end <= length for start, end in answer.marks)
    later = found(data + b"\n\n" + planted.encode())
    assert any(match.is_exposed and match.evidence.coverage == 1 and match.copy.start >= length for match in later)
    assert summary(found(b"<some words &amp", data, b"; more words>")) == summary(matches)
    return {answer.task for match in matches for answer in match.answers if answer.labelled}


def check(data, folder):
    return checked(_search(folder), data, PLANTED)


def seeds():
    spans = [Span(WORDS, *span) for span in (("PER", 0, 2), ("ORG", 3, 5), ("LOC", 15, 16))]
    texts = [notation(WORDS, spans) for notation in NOTATIONS.values()]
    texts += [SHAPES[shape]([(WORDS, POS)]) for shape in ("tabs", "slash", "lists", "xml", "rows", "tree", "notebook")]
    return [f"{text}\nThey were not all that dear.".encode() for text in texts]
