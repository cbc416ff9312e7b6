"""The comparing step: whether the text at a candidate's place is a copy of its target, and how close a one."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial

from rapidfuzz.distance import Indel

from . import LONG, NEIGHBOUR
from .documents import Document, Documents, Span, Word
from .edits import Edits, edits_of, spelled
from .index import Candidate
from .kernels.aligning import align
from .kernels.words import Words
from .signs import brackets_differ, brackets_moved, difference, signs
from .targets import Target, Targets

NEAR, CLOSE, _VOUCHED = 0.8, 0.9, 0.5  # similarities
_LONG_EXCERPT = 150  # folded characters, from which half of an item is a copy of it
_MOST_COPIES = 50  # of one target in one document
_MOST_TRIES = 6  # targets that are compared with one place
_GOES_ON = re.compile(r"\w,? [a-z]")
_WORD = re.compile(r"(?<!\\)[^\W_]")
_LINE_START, _LINE_END = re.compile(r"[^\w ,][ ]*$|^$"), re.compile(r"[^\w\n\"]{0,8}(?:[\n\t\"|<]|\\n|',|$)")
_MASKED = str.maketrans("123456789", "0" * 9)


@dataclass(frozen=True)
class Copy:
    target: Target
    document: Document
    first: int  # a word
    stop: int
    start: int  # a character
    end: int
    places: list[Span | None]  # of each word of the target
    similarity: float
    is_doubtful: bool  # it starts or ends inside a word, where that may make it another sentence
    is_vouched: bool
    has_other_numbers: bool = False

    @cached_property
    def is_set_off(self) -> bool:
        """Whether it fills its line or field."""
        before = self.document.text[max(self.start - 4, 0) : self.start].replace("\\n", "\n")
        return bool(_LINE_START.search(before) and _LINE_END.match(self.document.text, self.end))


def copies_among(candidates: list[Candidate], documents: Documents, targets: Targets) -> list[Copy]:
    """A whole copy always keeps its place. An edited one goes to its dataset's best target for that place."""
    copies: list[Copy] = []
    counts: Counter[tuple[int, int]] = Counter()
    tries: Counter[tuple[int, int]] = Counter()
    best: dict[tuple[int, int], int] = {}  # by dataset and word: the bytes that matched there
    taken: set[tuple[int, int]] = set()  # by target and word
    for candidate in sorted(candidates, key=lambda one: (-one.matched, not one.is_verbatim, one.first, one.target)):
        number = documents.number_of(candidate.first)
        dataset, middle = targets.dataset_of(candidate.target), (candidate.first + candidate.stop) // 2
        if counts[number, candidate.target] >= _MOST_COPIES or (candidate.target, middle) in taken:
            continue
        if candidate.matched < targets.lengths[candidate.target]:
            if best.get((dataset, middle), 0) > candidate.matched or tries[dataset, middle // 4] >= _MOST_TRIES:
                continue
            tries[dataset, middle // 4] += 1
        if copy := compared(candidate, documents.words, documents[number], targets):
            copies.append(copy)
            counts[number, candidate.target] += 1
            for word in range(candidate.first, candidate.stop):
                best.setdefault((dataset, word), candidate.matched)
                taken.add((candidate.target, word))
    return copies


def compared(
    candidate: Candidate, words: Words, document: Document, targets: Targets, is_vouched: bool = False
) -> Copy | None:
    """A question that its solution or tests vouch for may be edited more."""
    target, text = targets.target(candidate.target), document.text
    edits = _verbatim(target, document.words(candidate.first, candidate.stop)) if candidate.is_verbatim else None
    if not (edits := edits or _aligned(candidate, words, document, targets)):
        return None
    places = [place for place in edits.places if place]
    is_cut = candidate.is_verbatim and (places[0][0], places[-1][1]) != (edits.words[0].start, edits.words[-1].end)
    start, end = _with_punctuation(target, text, edits.words[0].start, edits.words[-1].end)
    has_sibling = bool(targets.has_sibling[target.owners[0]]) and not (target.is_hint or is_vouched)
    is_item = bool(targets.is_item[target.owners[0]])
    # A short question that only opens a longer one may be another question.
    is_doubtful = is_cut and (has_sibling or target.weight < LONG)
    is_doubtful |= is_item and target.weight < LONG and target.text[-1] == "?" and bool(_GOES_ON.match(text, end - 1))
    copy = Copy(
        target, document, candidate.first, candidate.stop, start, end, edits.places, 1.0, is_doubtful, is_vouched
    )
    if "".join(text[start:end].split()) == "".join(target.text.split()):
        return copy
    is_known = partial(targets.is_word, target)
    if has_sibling and _may_be_a_sibling(target, edits, any(map(is_known, edits.typos))):
        return None
    return _edited(copy, edits, is_cut, is_item, has_sibling)


def _verbatim(target: Target, found: list[Word]) -> Edits | None:
    """Keys are coarser than folded text, so this can still fail."""
    if [word.folded for word in found] == [word.folded for word in target.words]:
        return Edits([word[:2] for word in found], found)
    same = spelled(target.words, found, whole_words=False)
    return same and Edits(list(same[0]), found)


def _aligned(candidate: Candidate, words: Words, document: Document, targets: Targets) -> Edits | None:
    target = targets.target(candidate.target)
    low, high = targets.words.firsts[target.number : target.number + 2]
    partners = align(
        words, candidate.first, candidate.stop, targets.words.hashes[low:high], targets.words.starts[low:]
    )[0].tolist()
    placed = [index for index, partner in enumerate(partners) if partner >= 0]
    if not placed:
        return None
    stride = (candidate.stop - candidate.first) // len(placed) + 1
    before, after = (
        stride * (min(count, 8) + 1) if count else 0 for count in (placed[0], len(partners) - 1 - placed[-1])
    )
    first = max(partners[placed[0]] - before, document.first)
    found = document.words(first, min(partners[placed[-1]] + 1 + after, document.stop))
    pairs = [(n, partners[n] - first) for n in placed if found[partners[n] - first].folded == target.words[n].folded]
    return edits_of(target, document.text, found, pairs) if pairs else None


def _with_punctuation(target: Target, text: str, start: int, end: int) -> Span:
    """Widen a copy by what the target has before its first word and after its last, as far as the text has it too."""

    def reach(own: str, outside: str) -> int:
        """Escapes and quotation marks of another kind may stand among them."""
        done, gap = 0, _WORD.split(outside, 1)[0]
        for mark in "".join(own.split()):
            done = gap.find(mark, done) + 1 or done
        return done

    lead, trail = target.text[: target.words[0].start], target.text[target.words[-1].end :]
    before, after = text[max(start - 3 * len(lead) - 4, 0) : start], text[end : end + 3 * len(trail) + 4]
    return start - reach(lead[::-1], before[::-1]), end + reach(trail, after)


def _may_be_a_sibling(target: Target, edits: Edits, has_known_typo: bool) -> bool:
    """Siblings differ by whole words. So only a misspelling, a dropped word or a lost heading is an edit."""
    is_heading = len(edits.dropped) > 3 and edits.dropped[-1] == len(edits.dropped) - 1
    dropped = [] if is_heading else [target.words[index].folded for index in edits.dropped]
    return edits.is_reworded or has_known_typo or len(dropped) > 1 or any(map(str.isdigit, dropped))


def _edited(copy: Copy, edits: Edits, is_cut: bool, is_item: bool, has_sibling: bool) -> Copy | None:
    """Similarity is the share of folded characters, and of any signs that differ, that the two have in common."""
    target, text = copy.target, copy.document.text[copy.start : copy.end]
    found_signs = signs(text)
    own, found = target.folded, target.folded if is_cut else "".join(word.folded for word in edits.words)
    change = difference(target.signs, found_signs, edits.is_decorated)
    lost_number = (
        change != "none"
        and not copy.is_vouched
        and any(target.words[index].folded.isdigit() for index in edits.dropped)
    )
    is_changed = change == "changed" or (lost_number and (edits.is_reworded or target.weight < 2 * LONG))
    is_formal = is_item or target.has_operators
    other_brackets = is_formal and brackets_differ(target.signs, found_signs, edits.is_decorated)
    other_brackets |= is_formal and own == found and not edits.is_decorated and brackets_moved(target.text, text)
    if (is_changed and (is_item or has_sibling)) or (has_sibling and other_brackets and not edits.dropped):
        return None  # a problem with other numbers is another problem
    score = Indel.normalized_similarity(own, found)
    forgiven = Indel.normalized_similarity(own.translate(_MASKED), found) if "00" in found else score
    is_excerpt = (
        is_item
        and not target.is_hint
        and len(found) >= max(_LONG_EXCERPT, len(own) / 2)
        and Indel.similarity(own, found) >= 2 * CLOSE * len(found)
    )
    if max(score, forgiven) < (_VOUCHED if copy.is_vouched else CLOSE if target.is_hint else NEAR) and not is_excerpt:
        return None
    if score == 1 and (other_brackets or is_changed or (change != "none" and is_formal)):
        score = min(Indel.normalized_similarity([*own, *target.signs], [*found, *found_signs]), 1 - 1 / (len(own) + 1))
    return (
        replace(copy, similarity=score, has_other_numbers=is_changed)
        if score == 1 or target.weight >= NEIGHBOUR
        else None
    )
