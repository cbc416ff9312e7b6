import json

import pytest

from tagleak.core import Store, add_datasets
from tagleak.core.packing import packed
from tagleak.scanner.joining.loading import matcher_for
from tests.corpora import write

STRENGTHS = ["too_short", "text", "annotated", "labelled"]


def columns(sentences):
    """A CoNLL file from sentences such as `Ann/B-PER ran`."""
    rows = ("".join(f"{w.partition('/')[0]} {w.partition('/')[2] or 'O'}\n" for w in s.split()) for s in sentences)
    return "\n".join(rows) + "\n"


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class Search:
    """A dataset's matcher, with no scan around it."""

    def __init__(self, folder, path):
        store = Store(folder / "search.duckdb")
        add_datasets(store, [path])
        self.matcher = matcher_for(store, [row["dataset_id"] for row in store.run("reads/dataset_ids")])

    def matches(self, *texts):
        return self.matcher.matches(*packed([text.encode() for text in texts]), range(len(texts)))

    def levels(self, *texts, task=None):
        """By position: the strongest level in some documents. What is not there would be clean."""
        found = {}
        for match in self.matches(*texts):
            labelled = any(answer.labelled and task in (None, answer.task) for answer in match.answers)
            level = STRENGTHS[match.supported * (1 + bool(match.answers) + labelled)]
            position = self.matcher.targets.identity(match.row)[2]
            found[position] = max(level, found.get(position, level), key=STRENGTHS.index)
        return found


@pytest.fixture(scope="session")
def search_of(tmp_path_factory):
    def search(name, content):
        folder = tmp_path_factory.mktemp("search")
        return Search(folder, write(folder / "set" / name, content))

    return search


@pytest.fixture(scope="session")
def search(search_of, treebank):
    """For the test split of the sample treebank."""
    return search_of("test.conllu", (treebank / "sample-test.conllu").read_text())
