"""What takes plain text apart: the search for labels, the splitting into words, and the choice of index queries."""

from collections import Counter

from tagleak.core.sentences import Item, Sentence
from tagleak.harness.experiment.tagging import split_words
from tagleak.scanner.kernels.prefilter import Prefilter
from tagleak.scanner.lookup.queries import Queries
from tagleak.scanner.search.document_class import classify
from tagleak.scanner.search.labels import LabelMatcher
from tests.corpora import plain_counts
from tests.fuzz.sentence import TEXT

GUIDES = ("tagleak.scanner.search", "tagleak.scanner.lookup.queries")
LABELS = ["NOUN", "NO", "X", "B-PER", "名詞", "ÉTÉ"]
MATCHER = LabelMatcher(LABELS)
PREFILTER = Prefilter(MATCHER.patterns)


def check(data, folder):
    """Labels are counted as by a plain search, words lose no character, and a query is a part of its text."""
    text = data.decode("utf-8", "replace")
    found, plain = list(MATCHER.occurrences(text, data, PREFILTER.ends(data)[0])), plain_counts([text], LABELS)
    assert all(text.startswith(label, start) for label, start, _ in found)
    counts = Counter(label for label, _, _ in found)
    assert all(counts[label] == plain[label, "tab_delimited" if label == "X" else "occurrences"] for label in LABELS)
    classify(text, found, [])
    assert "".join(split_words(text)) == "".join(text.split())
    sentence = Sentence((), item=Item(text[:300]))
    for query in (query for ladder in Queries([sentence]).of(sentence) for query in ladder):
        assert query and query in text and len(query.encode()) <= 500
    return counts.total()


def seeds():
    ends = ["isn't a NOUN", "\tX\tB-PER", "名詞 at ann@example.org, ÉTÉ", "é " * 500 + "NOUN"]
    return [f"{TEXT} {end}".encode() for end in ends]
