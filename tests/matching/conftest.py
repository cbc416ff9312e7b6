import json

import numpy as np
import pytest

from tagleak.core.datasets import read_files
from tagleak.core.packing import packed
from tagleak.matching.search import Search
from tagleak.scanner.readers.blocks import Block
from tagleak.scanner.search.block_scan import Scanned
from tagleak.scanner.search.neighbourhood import with_neighbours
from tests.corpora import write

STRENGTHS = ["too_short", "text", "annotated", "labelled"]


def columns(sentences):
    """A CoNLL file from sentences such as `Ann/B-PER ran`."""
    rows = ("".join(f"{w.partition('/')[0]} {w.partition('/')[2] or 'O'}\n" for w in s.split()) for s in sentences)
    return "\n".join(rows) + "\n"


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class Searcher:
    """A dataset's matcher, with no scan around it."""

    def __init__(self, datasets):
        self.search = Search(datasets)

    def matches(self, *texts):
        """The best match of each sentence in each of some consecutive records."""
        text, offsets = packed([text.encode() for text in texts])
        block = Block(0, text, offsets, np.diff(offsets), (), lambda _: {})
        scanned = Scanned(block, None, self.search.matches(text, offsets, range(len(texts))))
        return [match for _, matches in with_neighbours([scanned], self.search) for _, match in matches]

    def levels(self, *texts, task=None):
        """By position: the strongest level in some documents. What is not there would be clean."""
        found = {}
        for match in self.matches(*texts):
            level, position = match.verdict.level, self.search.targets.identity(match.row)[2]
            if level == "labelled" and task and not any(a.labelled and a.task == task for a in match.answers):
                level = "annotated"
            if level != "passage":
                found[position] = max(level, found.get(position, level), key=STRENGTHS.index)
        return found


@pytest.fixture(scope="session")
def search_of(tmp_path_factory):
    def search(name, content):
        folder = tmp_path_factory.mktemp("search")
        return Searcher(read_files([write(folder / "set" / name, content)]))

    return search


@pytest.fixture(scope="session")
def search(search_of, treebank):
    """For the test split of the sample treebank."""
    return search_of("test.conllu", (treebank / "sample-test.conllu").read_text())
