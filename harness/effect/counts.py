"""What the gap is estimated from: one experiment's counts, sentence by sentence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Counts:
    """A task counts spans, or for POS words, or one answer. A sentence that a run did not tag has zeros there."""

    words: Floats  # [runs, sentences]
    gold: Floats  # gold spans, words or answers
    correct: Floats  # predicted ones that are right; for an answer, its credit
    wrong: Floats  # predicted ones that are not
    subtasks: NDArray[np.int64] | None = None  # [sentences], where the score is a plain mean of the harness's subtasks

    @property
    def tagged(self) -> Mask:
        """The sentences that some run tagged."""
        return np.asarray(self.words.any(axis=0))

    def of(self, sentences: Mask) -> "Counts":
        words, gold, correct, wrong = (one[:, sentences] for one in (self.words, self.gold, self.correct, self.wrong))
        return Counts(words, gold, correct, wrong, None if self.subtasks is None else self.subtasks[sentences])

    def by_subtask(self) -> list["Counts"]:
        return [self] if self.subtasks is None else [self.of(self.subtasks == one) for one in np.unique(self.subtasks)]

    def pooled(self, run_weights: Floats) -> "Counts":
        """One row for each row of weights: the weighted sum of the runs."""
        words, gold, correct, wrong = (run_weights @ one for one in (self.words, self.gold, self.correct, self.wrong))
        return Counts(words, gold, correct, wrong)

    def mean(self) -> "Counts":
        """One row: each sentence's mean over the runs that tagged it."""
        runs = np.maximum((self.words > 0).sum(axis=0), 1)
        arrays = (self.words, self.gold, self.correct, self.wrong)
        words, gold, correct, wrong = (array.sum(axis=0, keepdims=True) / runs for array in arrays)
        return Counts(words, gold, correct, wrong)


def f1(gold: Floats, correct: Floats, wrong: Floats) -> Floats:
    """From 0 to 100. For POS and for answers, this is accuracy. With nothing to count it is 0, as in conlleval."""
    return 200 * correct / np.maximum(gold + correct + wrong, 1e-12)
