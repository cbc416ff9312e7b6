"""Where an item's choices, solution or tests stand, its question is looked for beside them, however it was edited."""

from collections import defaultdict

import numpy as np

from .copies import Copy, compared
from .index import Candidate
from .kernels.aligning import align
from .kernels.words import Words
from .targets import Targets

_MOST_OWNERS = 3  # what more items have, such as "yes" and "no", points to none of them
_REACH = 300  # words on each side, beyond twice the question's


def hinted_questions(hints: list[Copy], copies: list[Copy], words: Words, targets: Targets) -> list[Copy]:
    """The copies of questions that only their hints lead to."""
    found: list[Copy] = []
    known: dict[int, set[int]] = defaultdict(set)
    for copy in copies:
        known[copy.document.number].add(copy.target.number)
    for hint in (hint for hint in hints if len(hint.target.owners) <= _MOST_OWNERS):
        document = hint.document
        for number in {int(targets.target_of[row]) for row in hint.target.owners} - known[document.number]:
            first, stop = targets.words.firsts[number : number + 2]
            reach = int(_REACH + 2 * (stop - first))
            low, high = max(hint.first - reach, document.first), min(hint.stop + reach, document.stop)
            partners = align(words, low, high, targets.words.hashes[first:stop], targets.words.starts[first:])[0]
            if len(placed := partners[partners >= 0]):
                matched = int(np.diff(targets.words.starts[first : stop + 1])[partners >= 0].sum())
                candidate = Candidate(number, int(placed[0]), int(placed[-1]) + 1, matched, False)
                # Siblings may share their choices, but hardly their code.
                if question := compared(candidate, words, document, targets, is_vouched=hint.target.kind != "choices"):
                    found.append(question)
                    known[document.number].add(number)
    return found
