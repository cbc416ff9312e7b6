"""Prediction files in conlleval's format."""

from tagleak.harness.importing.file_scores import score_file
from tests.corpora import write
from tests.fuzz.sentence import NER, POS, WORDS

GUIDES = ("tagleak.harness.importing", "tagleak.harness.experiment.scoring", "tagleak.core.spans")


def check(data, folder):
    """The counts add up, and other line ends and further blank lines change nothing."""
    total, *labels = scores = score_file(write(folder / "tagged.txt", data))
    assert all(one.correct <= min(one.gold, one.predicted) and 0 <= one.f1 <= 100 for one in scores)
    assert 0 <= total.accuracy <= 100 and total.gold == sum(one.gold for one in labels)
    if data.isascii() and b"\r" not in data:
        assert score_file(write(folder / "tagged.txt", b"\r\n" + data.replace(b"\n", b"\r\n") + b"\r\n\r\n")) == scores
    return total.f1


def seeds():
    files = (
        [("word", "gold", "pred"), *((word, label, label) for word, label in zip(WORDS, labels, strict=True))]
        for labels in (POS, NER)
    )
    return [
        ("-DOCSTART- O O\n\n# sent_id = 1\n" + "".join(between.join(row) + "\n" for row in rows)).encode()
        for rows in files
        for between in " \t"
    ]
