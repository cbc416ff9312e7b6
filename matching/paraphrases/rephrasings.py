"""Finding items in other words: the run of sentences in a window that is most like an item, and its evidence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from ..evidence import Likeness
from ..kernels.words import Words
from ..normalising.documents import Document, Documents
from .bags import ALIKE, FEW_STEMS, Bags, Window, row_of
from .checks import Resemblance
from .stems import GLUE, Stems

_BREAK = re.compile(r"(\?|？)|[.!:]\s|\n|\\n|。|！".encode())
_OVERHANG = 32  # words by which a sentence may reach out of its window
_QUESTIONS = 2  # that are tried in a window
_OPENING = 100  # words of a document, within which a text is not buried

Sentence = dict[int, float]  # the weight of each of its stems


class _Run(NamedTuple):
    similarity: float
    bits: float
    first: int  # a word
    stop: int


class Edges(NamedTuple):
    starts: list[int]  # the words with which a sentence, a line or a document starts
    after_questions: frozenset[int]  # those that follow a question mark


def sentence_edges(words: Words) -> Edges:
    breaks = list(_BREAK.finditer(words.text.tobytes()))
    starts = words.places[:-1].searchsorted(np.array([found.end() for found in breaks], np.int64))
    is_question = np.array([bool(found[1]) for found in breaks], bool)
    return Edges(np.union1d(words.firsts, starts).tolist(), frozenset(starts[is_question].tolist()))


class Rephrasings:
    """The search of some documents for one dataset."""

    def __init__(self, bags: Bags, documents: Documents, stems: Stems, edges: Edges) -> None:
        self._bags, self._documents, self._edges = bags, documents, edges
        self._columns = columns = bags.columns(stems)
        self._stems = np.where(columns >= 0, columns, -1 - stems.codes)
        self._language_weights = (stems.bits - GLUE).clip(0)
        self._weights = np.where(columns >= 0, bags.weights[columns], self._language_weights)

    def __iter__(self) -> Iterator[Resemblance]:
        """For each document and item, the best runs of sentences, unless another item is more like them."""
        best: dict[tuple[int, int, bool], _Run] = {}
        for window in self._bags.windows(self._documents.words, self._columns):
            for run in self._runs(window):
                key = self._documents.number_of(window.first), window.item, run.stop in self._edges.after_questions
                if run.bits >= FEW_STEMS and run.similarity >= ALIKE:
                    best[key] = max(run, best.get(key, run))
        for (number, item, _), run in sorted(best.items()):
            if (margin := self._bags.margin(item, self._sentence(run.first, run.stop))) >= 0:
                document = self._documents[number]
                evidence = self._evidence(item, run, margin, document)
                yield Resemblance(self._bags.rows[item], document, *_characters(document, run), evidence)

    def _sentence(self, first: int, stop: int) -> Sentence:
        return dict(zip(self._stems[first:stop].tolist(), self._weights[first:stop].tolist(), strict=True))

    def _runs(self, window: Window) -> Iterator[_Run]:
        """The best one, and those that end in a question, since a solution may be more like the item than that."""
        starts = self._edges.starts
        edges = starts[bisect_right(starts, window.first) - 1 : bisect_left(starts, window.stop) + 1]
        edges[0], edges[-1] = max(edges[0], window.first - _OVERHANG), min(edges[-1], window.stop + _OVERHANG)
        sentences = [self._sentence(*pair) for pair in pairwise(edges)]
        own, free = (set(row_of(matrix, window.item).tolist()) for matrix in (self._bags.own, self._bags.others))
        total = float(self._bags.totals[window.item])

        def grown(numbers: Iterable[int]) -> tuple[float, float, int]:
            """The best similarity of the first few of some sentences, their bits, and the last of them."""
            seen: set[int] = set()
            found, added, best = 0.0, 0.0, (-1.0, 0.0, 0)
            for number in numbers:
                for stem in sentences[number].keys() - seen:
                    if stem in own:
                        found += sentences[number][stem]
                    elif stem not in free:
                        added += sentences[number][stem]
                seen.update(sentences[number])
                if (similarity := 2 * found / (total + found + added)) > best[0]:
                    best = similarity, found, number
            return best

        # From the best sentence it grows forwards, backwards, and forwards again.
        first = max(range(len(sentences)), key=lambda n: sum(sentences[n][stem] for stem in sentences[n].keys() & own))
        last = grown(range(first, len(sentences)))[2]
        first = grown(range(last, -1, -1))[2]
        similarity, bits, last = grown(range(first, len(sentences)))
        yield _Run(similarity, bits, edges[first], edges[last + 1])
        questions = [number for number, stop in enumerate(edges[1:]) if stop in self._edges.after_questions]
        for end in sorted(questions, key=lambda number: abs(number - first))[:_QUESTIONS]:
            similarity, bits, start = grown(range(end, -1, -1))
            yield _Run(similarity, bits, edges[start], edges[end + 1])

    def _evidence(self, item: int, run: _Run, margin: float, document: Document) -> Likeness:
        bags, theirs = self._bags, self._stems[run.first : run.stop].tolist()
        ours = bags.in_order(item)
        edits = LCSseq.editops(ours, theirs)
        lost = [ours[edit.src_pos] for edit in edits if edit.tag == "delete"]
        new = [run.first + edit.dest_pos for edit in edits if edit.tag == "insert"]
        return Likeness(
            similarity=run.similarity,
            margin=margin,
            words=len(set(ours) & set(theirs)),
            bits=run.bits,
            in_order=1 - len(lost) / len(ours),
            replaced_bits=min(_most(bags.swap_weights[lost]), _most(self._language_weights[new])),
            is_buried=run.first - document.first > _OPENING,
        )


def _most(weights: NDArray[np.floating]) -> float:
    return float(weights.max(initial=0))


def _characters(document: Document, run: _Run) -> tuple[int, int]:
    start = document.character(run.first)
    end = document.character(run.stop) if run.stop < document.stop else len(document.text)
    last = document.words(run.stop - 1, run.stop)[0].end
    return start, last + len(document.text[last:end].partition("\n")[0].rstrip())
