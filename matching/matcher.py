"""Finding the copies of some datasets' sentences in documents, each with its answer and its support."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.folding import fold
from ..core.packing import packed
from ..core.sentences import ANSWER, Sentence
from . import LONG, SHORTEST
from .answers import read_answers
from .answers.records import Answer, Reading, Record
from .copies import CLOSE, NEAR, Copy, copies_among
from .documents import Documents, Span
from .hints import hinted_questions
from .index import Index
from .kernels.aligning import align
from .kernels.words import Bytes, words_of
from .shortest import shortest_candidates
from .support import ANNOTATED_WORDS, POSITIONS, Match, add_support, settle_open_answers
from .targets import Targets

_SURELY_NEAR = 0.85  # the similarity from which a long sentence needs no support. Signatures in e-mails come close.
_REPEAT = 0.97  # the similarity from which a copy only repeats its sentence
_BELONGINGS = 2000  # folded characters, within which a short question's choices or answer must stand
_RARE_WORDS = 3  # that support a short copy

Reader = Callable[[Match, Sentence, Record], Reading]


class Matcher:
    """What it finds of one dataset never depends on which other datasets there are."""

    def __init__(self, table: pa.Table, datasets: Collection[int]) -> None:
        self.targets = Targets(table, datasets)
        self._index = Index(self.targets)

    def matches(
        self, text: Bytes, offsets: NDArray[np.int64], lines: Sequence[int], read: Reader | None = None
    ) -> list[Match]:
        """The matches in some UTF-8 documents that stand end to end, in order. `lines` says how far apart they were.

        With `read`, the documents are nothing but annotated sentences, and that function gives their labels.
        """
        words = words_of(text, offsets)
        candidates, runs = self._index.candidates(documents := Documents(words))
        candidates = [one for one in candidates if self._may_count(one.target, one.first, documents)]
        copies = copies_among(candidates, documents, self.targets)
        hints = [copy for copy in copies if copy.target.is_hint and copy.similarity >= CLOSE]
        copies = [copy for copy in copies if not copy.target.is_hint or copy.target.is_solution]
        copies += hinted_questions(hints, copies, words, self.targets)
        if copies or runs or read:
            candidates = shortest_candidates(words, copies, runs, self._index, self.targets, everywhere=bool(read))
            copies += copies_among(candidates, documents, self.targets)
        copies.sort(key=lambda copy: (copy.first, -copy.stop))
        records = [
            record for _, own in groupby(copies, attrgetter("document.number")) for record in self._records(list(own))
        ]
        records.sort(key=lambda record: record.copy.first)
        matches, unread = [], []
        for record in records:
            may_stand_alone = read or self._may_stand_alone(record.copy)
            for row in record.copy.target.owners:
                matches.append(match := Match(record.copy, row, lines[record.copy.document.number]))
                if may_stand_alone:
                    self._judge(match, record, read)
                else:  # most of these get no support, and need not be read
                    unread.append((match, record))
        add_support(matches, self.targets)
        for match, record in unread:
            if match.supported:
                match.answers = self._read(match, self.targets.sentence(match.row), record).answers
        settle_open_answers(matches, self.targets)
        taken = {(match.copy.first, match.copy.target.number) for match in matches if match.supported}
        return [
            match
            for match in matches
            if match.supported
            or (
                self._is_seen(match)
                and not (match.is_generic and (match.copy.first, match.copy.target.number) in taken)
            )
        ]

    def warm_up(self) -> None:
        """Do what each forked worker would otherwise do at its first copy."""
        words = self.targets.words
        self.matches(*packed([b"a"]), [1])
        self._index.short_candidates(words, 0, 0, bool)
        align(words, 0, 0, words.hashes[:0], words.starts)

    def _may_count(self, number: int, word: int, documents: Documents) -> bool:
        """The shortest questions stand everywhere, so a quick look for what must support one comes first."""
        if self.targets.lengths[number] >= SHORTEST or not self.targets.is_item[self.targets.row_of[number]]:
            return True
        near = documents.key_around(word, word, _BELONGINGS)
        return any(self.targets.has_belongings(row, near) for row in self.targets.target(number).owners)

    def _records(self, copies: list[Copy]) -> Iterator[Record]:
        """Each copy in a document, with the text up to the copies of other sentences of its dataset."""
        by_dataset: dict[int, list[Copy]] = defaultdict(list)
        for copy in copies:
            by_dataset[self.targets.dataset_of(copy.target.number)].append(copy)
        for own in by_dataset.values():
            walls = [copy for copy in own if _is_wall(copy)]
            starts, ends = [copy.start for copy in walls], sorted(copy.end for copy in walls)
            passages = _passages(own) if self.targets.is_running_text[own[0].target.owners[0]] else {}
            for copy in own:
                start, end = passages.get(copy.first, (copy.start, copy.end))
                start, end = min(start, copy.start), max(end, copy.end)
                later, repeats = bisect_left(starts, end), []
                while later < len(walls) and walls[later].target.folded == copy.target.folded:
                    if walls[later].similarity >= _REPEAT:  # else it may be an answer in the sentence's words
                        repeats.append((walls[later].start, walls[later].end))
                    later += 1
                earlier = bisect_right(ends, start)
                high = starts[later] if later < len(walls) else len(copy.document.text)
                yield Record(copy, ends[earlier - 1] if earlier else 0, high, repeats, start, end)

    def _may_stand_alone(self, copy: Copy) -> bool:
        target, is_item = copy.target, bool(self.targets.is_item[copy.target.owners[0]])
        is_close = target.weight >= LONG or copy.similarity >= CLOSE
        return is_item or (is_close and (target.weight >= SHORTEST or len(target.words) >= ANNOTATED_WORDS))

    def _read(self, match: Match, sentence: Sentence, record: Record) -> Reading:
        return read_answers(sentence, record, self.targets.labels[self.targets.dataset[match.row]])

    def _judge(self, match: Match, record: Record, read: Reader | None) -> None:
        copy, sentence = match.copy, self.targets.sentence(match.row)
        if copy.target.is_solution:
            match.answers, match.supported = [Answer(ANSWER, True, copy.similarity, [(copy.start, copy.end)])], True
            return
        if sentence.item and sentence.item.choices:
            match.is_generic = copy.target.is_stock or self.targets.is_shared(copy.target)
        match.answers, is_support = (read or self._read)(match, sentence, record)
        match.supported = self._is_evidence(match, sentence, is_support, is_annotated=bool(read))

    def _is_evidence(self, match: Match, sentence: Sentence, is_support: bool, is_annotated: bool) -> bool:
        """Whether a copy is no chance, by its length, its words and what stands beside it."""
        copy, target = match.copy, match.copy.target
        is_labelled = any(answer.labelled for answer in match.answers)
        if copy.is_doubtful or (match.is_generic and not is_support):
            return False
        if copy.is_vouched:
            return True
        if target.weight >= LONG:
            least = _SURELY_NEAR if not sentence.item else _REPEAT if sentence.item.choices else NEAR
            is_support &= copy.similarity >= CLOSE or not (sentence.item and sentence.item.choices)
            return is_support or (copy.similarity >= least and not copy.has_other_numbers)
        if sentence.item and (is_support or (is_labelled and target.weight >= SHORTEST and copy.is_set_off)):
            return copy.similarity >= (CLOSE if target.weight >= SHORTEST else _SURELY_NEAR)
        if target.weight < SHORTEST:
            has_words = sum(bool(fold(word)) for word in sentence.words) >= ANNOTATED_WORDS
            return copy.similarity == 1 and has_words and (is_labelled or is_annotated)
        if copy.similarity < 1:
            return copy.similarity >= CLOSE and is_labelled
        return is_support or self.targets.has_rare_words(target, _RARE_WORDS)

    def _is_seen(self, match: Match) -> bool:
        """Whether a copy with no support must keep its sentence from being called clean."""
        is_close = match.copy.similarity >= CLOSE or match.copy.target.weight >= LONG
        return is_close and not self.targets.too_short[match.row]


def _passages(copies: list[Copy]) -> dict[int, Span]:
    """For the first word of each copy, the span of the run that it is in. One answer may follow all its sentences."""
    runs: list[list[Copy]] = []
    for copy in copies:
        if runs and copy.first < runs[-1][-1].stop:
            continue
        if runs and _continues(runs[-1][-1], copy):
            runs[-1].append(copy)
        else:
            runs.append([copy])
    return {copy.first: (run[0].start, run[-1].end) for run in runs for copy in run}


def _continues(earlier: Copy, later: Copy) -> bool:
    """The start of an answer may happen to be a very short sentence, so such a one must follow in the dataset too."""
    if later.first != earlier.stop or later.target.folded in earlier.target.folded:
        return False
    steps = (after - before for before in earlier.target.owners for after in later.target.owners)
    return later.target.weight >= SHORTEST or any(0 < step <= POSITIONS for step in steps)


def _is_wall(copy: Copy) -> bool:
    """Whether a copy starts a record of its own. A short one may be a part of an answer or of a choice."""
    return not copy.target.is_solution and copy.target.weight >= (SHORTEST if copy.is_set_off else LONG)
