"""Targets: the texts to search for. Each stands once, however many sentences of its dataset have it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.db.datasets import sentence_of
from ..core.folding import fold, weight
from ..core.packing import packed
from ..core.sentences import SPLITS, Sentence
from . import SHORTEST
from .documents import Document, Word
from .kernels.words import key_of, words_of
from .signs import signs

KINDS = ("text", "written", "solution", "tests", "choices")  # the last three are hints of an item's question
LONG_SOLUTION = 150  # folded characters, from which a solution is a leak without its question
_RARE_LENGTH, _RARE_COUNT = 5, 2
_TYPICAL_DATASET = 100_000  # words
_LARGE_DATASET = 20_000  # words. In a smaller one, too many are rare.
# What questions of every subject are made of. In a small benchmark, these are no commoner than the others.
_STOCK_WORDS = re.compile(
    "which|following|statements?|true|false|(in)?correct(ly)?|describes?|about|above|below|these|likely|except|options?|what|best|most|least|given|answers?|choose|select|accurate"
)


@dataclass(frozen=True)
class Target:
    number: int
    text: str
    words: list[Word]
    counts: list[int]  # how often each word stands in the dataset
    owners: list[int]  # the rows of its sentences, less those that are twins of an earlier one
    kind: str  # one of KINDS

    @property
    def is_hint(self) -> bool:
        return self.kind not in KINDS[:2]

    @property
    def is_solution(self) -> bool:
        """Whether it is a leak even without its question."""
        return self.kind == "solution" and self.weight >= LONG_SOLUTION

    @cached_property
    def folded(self) -> str:
        return "".join(word.folded for word in self.words)

    @cached_property
    def weight(self) -> int:
        return weight(self.folded)

    @cached_property
    def signs(self) -> list[str]:
        return signs(self.text)

    @cached_property
    def has_operators(self) -> bool:
        """Whether it is written as mathematics, logic or code are."""
        return any(sign[0] in "+*^=<>" for sign in self.signs)

    @cached_property
    def is_stock(self) -> bool:
        """Whether it could be a question on any subject."""
        return sum(
            len(word.folded) > 3 and not _STOCK_WORDS.fullmatch(word.folded) for word in self.words
        ) <= 1 and self.words[0].folded in ("which", "what", "choose", "select")

    @cached_property
    def rare_words(self) -> int:
        rare = (word.folded for word, count in zip(self.words, self.counts, strict=True) if count <= _RARE_COUNT)
        return sum(len(word) >= _RARE_LENGTH and not _STOCK_WORDS.fullmatch(word) for word in rare)


class Targets:
    """The sentences of some datasets as numbered rows, and their texts. Only what a scan meets becomes an object."""

    def __init__(self, table: pa.Table, datasets: Collection[int]) -> None:
        self.rows, self._table = len(table), _compact(table)
        columns = ("dataset_id", "split_number", "position", "passage", "twin_of", "has_sibling", "is_item")
        self.dataset, self.split, self.position, self.passage, twin_of, self.has_sibling, self.is_item = (
            table[name].to_numpy() for name in columns
        )
        self.is_running_text, self.too_short = (table[name].to_numpy() for name in ("is_running_text", "too_short"))
        # Another command may have removed a dataset just now, or merged in one that is not prepared yet.
        self.is_complete = set(self.dataset.tolist()) == set(datasets) and table["is_prepared"].to_numpy().all()
        self.labels = {dataset: self._labels(table, dataset) for dataset in datasets}
        self._first_twin = np.arange(self.rows) - self.position + twin_of
        texts = pa.concat_arrays([table[name].combine_chunks() for name in KINDS])
        present = np.flatnonzero(texts.is_valid())
        # The first `rows` texts are the rows' own, in order.
        self.row_of, self._kinds = present % max(self.rows, 1), present // max(self.rows, 1)
        texts = texts.drop_null().cast(pa.large_string())
        offsets = np.frombuffer(texts.buffers()[1] or bytes(8), np.int64)[: len(texts) + 1].copy()
        self.words = words_of(np.frombuffer(texts.buffers()[2] or b"", np.uint8), offsets)
        self._group = group = np.unique(self.dataset, return_inverse=True)[1][self.row_of]
        self._sizes = np.bincount(group, np.diff(self.words.firsts))  # of the datasets, in words
        # A word is counted in its own dataset, so that no result depends on which other datasets there are.
        coded = pa.array(np.repeat(group, np.diff(self.words.firsts)) << 32 | self.words.hashes).dictionary_encode()
        self._vocabulary, codes = np.sort(coded.dictionary.to_numpy()), coded.indices.to_numpy()
        self.counts = np.bincount(codes).astype(np.uint32)[codes]
        same = (texts.dictionary_encode().indices.to_numpy().astype(np.int64) << 24) + 8 * group
        same += np.maximum(self._kinds, 1)
        _, firsts, kinds = np.unique(same, return_index=True, return_inverse=True)
        self.target_of = firsts[kinds]  # by text: the number of its first equal
        self._by_target = np.argsort(self.target_of, kind="stable")
        self._sorted_targets = self.target_of[self._by_target]
        self.lengths = np.diff(self.words.starts[self.words.firsts].astype(np.int64))  # of the keys
        is_first = self.target_of == np.arange(len(texts))
        self.searched = np.flatnonzero(is_first & (self.lengths >= np.where(self._kinds > 1, SHORTEST, 1)))

    def frequencies(self) -> NDArray[np.float32]:
        """A guess at how common each word is in a corpus: as in its dataset, but no long word is very common."""
        words = np.diff(self.words.firsts)
        sizes = np.maximum(self._sizes, _TYPICAL_DATASET).astype(np.float32)
        most = np.float32(10) ** (-0.45 * np.arange(1, 10, dtype=np.float32) - 0.3)
        lengths = np.minimum(np.diff(self.words.starts), 9) - 1
        return np.minimum(self.counts.astype(np.float32) / np.repeat(sizes[self._group], words), most[lengths])

    def dataset_of(self, target: int) -> int:
        return int(self.dataset[self.row_of[target]])

    def identity(self, row: int) -> tuple[int, str, int]:
        """The dataset's id, the split and the position."""
        return int(self.dataset[row]), SPLITS[self.split[row]], int(self.position[row])

    @lru_cache(maxsize=1024)  # noqa: B019 (there is one of these in a process)
    def target(self, number: int) -> Target:
        document = Document(self.words, number)
        first, stop = np.searchsorted(self._sorted_targets, [number, number + 1])
        rows = self.row_of[self._by_target[first:stop]]
        return Target(
            number,
            document.text,
            document.words(document.first, document.stop),
            self.counts[document.first : document.stop].tolist(),
            sorted(set(rows[self._first_twin[rows] == rows].tolist())),
            KINDS[self._kinds[number]],
        )

    @lru_cache(maxsize=1024)  # noqa: B019
    def sentence(self, row: int) -> Sentence:
        return sentence_of(self._table.slice(row, 1).to_pylist()[0])

    def _labels(self, table: pa.Table, dataset: int) -> frozenset[str]:
        first, stop = self.dataset.searchsorted([dataset, dataset + 1])
        return frozenset(table["labels"][first:stop].combine_chunks().flatten(recursive=True).unique().to_pylist())

    def is_word(self, target: Target, word: str) -> bool:
        """Whether a target's dataset has a word anywhere."""
        wanted = self._group[target.number] << 32 | words_of(*packed([word.encode()])).hashes[0]
        return wanted in self._vocabulary[self._vocabulary.searchsorted(wanted) :][:1]

    def has_rare_words(self, target: Target, least: int) -> bool:
        return target.rare_words >= least and bool(self._sizes[self._group[target.number]] >= _LARGE_DATASET)

    def is_shared(self, target: Target) -> bool:
        """Whether items with different choices have this question."""
        items = (self.sentence(row).item for row in target.owners[:10])
        return len({frozenset(item.choices) for item in items if item}) > 1

    def has_belongings(self, row: int, key: bytes) -> bool:
        """Whether an item could have its choices, its passage or its answer in some key, or needs none of them."""
        sentence = self.sentence(row)
        assert sentence.item
        item = sentence.item

        def count(texts: Iterable[str | None]) -> int:
            return sum(key_of(fold(text[:40])).encode("latin-1") in key for text in texts if text)

        if item.choices:
            return 2 * count(item.choices) > len(item.choices)
        return not self.too_short[row] or count([item.context, item.solution, *item.short_answers]) > 0


def _compact(table: pa.Table) -> pa.Table:
    """What `sentence_of` needs, with each word and label stored once. Every worker holds this."""
    strings = pa.list_(pa.dictionary(pa.int32(), pa.string()))
    kinds = {"words": strings, "labels": pa.list_(strings), "tasks": strings}
    kept = {name: table[name] for name in ("heads", "sent_id", "document", "surface", "item")}
    return pa.table(kept | {name: table[name].cast(kind) for name, kind in kinds.items()})
