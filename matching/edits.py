"""What an aligned text has done to a target's words: which are there, misspelt, dropped, replaced or added."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from rapidfuzz.distance import OSA

from .documents import Span, Word
from .targets import Target
from .types import is_label

_STRUCTURE = re.compile(r"[|<>{}\[\]\t=_/\\*#@:]|\"\s*,\s*\"|\([^\s()]+\)|\s[A-J\d][.)]\s")
_BREAK = re.compile(r"[\n:]|\\n")
_QUOTING, _PROSE = re.compile(r"\n[ \t>#*/]*"), re.compile(r"(?: +[a-z]+\b){3} ")
_MOST = 0.7


@dataclass
class Edits:
    places: list[Span | None]  # of each word of the target
    words: list[Word] = field(default_factory=list)  # the copy's own, without decoration
    typos: list[str] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)
    is_reworded: bool = False  # a word was replaced or added
    is_decorated: bool = False


class _Gap(NamedTuple):
    """What stands between two aligned words."""

    missing: range  # words of the target
    words: list[Word]
    text: str
    own: str  # the target's text there


def spelled(own: Sequence[Word], found: Sequence[Word], whole_words: bool = True) -> tuple[list[Span], slice] | None:
    """Where some words stand in others that are cut differently, and which of those they take."""
    edges = list(accumulate((len(word.folded) for word in found), initial=0))
    wanted, joined = "".join(word.folded for word in own), "".join(word.folded for word in found)
    starts = (at for at in edges if joined.startswith(wanted, at) and at + len(wanted) in edges)
    if (start := next(starts, -1) if whole_words else joined.find(wanted)) < 0 or not wanted:
        return None
    places = []
    for begin, end in pairwise(accumulate((len(word.folded) for word in own), initial=start)):
        first, last = min(bisect_right(edges, begin), len(found)) - 1, max(bisect_left(edges, end) - 1, 0)
        places.append((found[first].start + begin - edges[first], found[last].end - (edges[last + 1] - end)))
    return places, slice(bisect_right(edges, start) - 1, bisect_left(edges, start + len(wanted)))


def edits_of(target: Target, text: str, found: list[Word], pairs: list[tuple[int, int]]) -> Edits:
    """`pairs` are the aligned words, by their indexes. `found` also has some words on either side of them."""
    own = target.words
    edits = Edits([None] * len(own), [found[partner] for _, partner in pairs])
    for index, partner in pairs:
        edits.places[index] = found[partner][:2]
    gaps = [
        _Gap(
            range(a + 1, c),
            found[b + 1 : d],
            text[found[b].end : found[d].start],
            target.text[own[a].end : own[c].start],
        )
        for (a, b), (c, d) in pairwise(pairs)
    ]
    per_word = _decoration_per_word(gaps)
    recurring = Counter(folded for gap in gaps for folded in {word.folded for word in gap.words})
    in_capitals = "".join(text[word.start : word.end] for word in edits.words).isupper()
    is_whole = len(pairs) >= 0.9 * len(own)

    def novel(words: list[Word]) -> list[Word]:
        words = [word for word in words if not (per_word and (recurring[word.folded] > 2 or word.folded.isdigit()))]
        return [word for word in words if not (_is_markup(text, word) or is_label(text[slice(*word[:2])], in_capitals))]

    for gap in (gap for gap in gaps if gap.missing or gap.words):
        left, rest = _explain(own, gap.missing, list(gap.words), edits)
        if per_word:  # only a whole further row is no decoration
            others = novel(rest)[: len(left) or (len(rest) > 2 * per_word and gap.own == " ")]
        else:  # where words are missing, words that are in their place by chance must cost something
            others = [] if not left and is_whole and _is_structured(gap.text) else novel(rest)
        edits.words += others
        edits.is_reworded |= bool(others)
        edits.is_decorated |= len(others) < len(rest)
    is_column = bool(per_word) or 2 * sum("\n" in gap.text for gap in gaps) > len(gaps)
    (first, before), (last, after) = pairs[0], pairs[-1]
    for missing, outside in ((range(first), found[:before]), (range(last + 1, len(own)), found[after + 1 :])):
        left, rest = _explain(own, missing, outside, edits)
        others = _beside(text, edits, novel(rest), is_column)[: min(len(left), 2)] if left else []
        edits.words += others
        edits.is_reworded |= bool(others)
    edits.words.sort()
    edits.dropped.sort()
    return edits


def _decoration_per_word(gaps: list[_Gap]) -> float:
    """How many words of decoration follow each word, if every word has some and they look alike. Else 0."""
    spaces = [gap for gap in gaps if not gap.missing and " " in gap.own]
    filled = [gap for gap in spaces if gap.words]
    if len(filled) < max(2, _MOST * len(spaces)):
        return 0
    usual = median(len(gap.words) for gap in filled)
    [(ends, alike)] = Counter(gap.text[0] + gap.text[-1] for gap in filled).most_common(1)
    if ends == "  ":  # as in prose
        alike = sum(abs(len(gap.words) - usual) <= 1 and usual <= 4 for gap in filled)
    return usual if max(alike, sum("\n" in gap.text for gap in filled) - 1) >= _MOST * len(filled) else 0


def _explain(own: Sequence[Word], missing: range, between: list[Word], edits: Edits) -> tuple[list[int], list[Word]]:
    """Place the missing words that are only cut differently, or misspelt. Gives what is left of both."""
    left, index = [], missing.start
    while index < missing.stop:
        sizes = range(min(missing.stop - index, 4), 0, -1) if between else ()
        size, same = next(((n, same) for n in sizes if (same := spelled(own[index : index + n], between))), (1, None))
        if same:
            edits.places[index : index + size] = same[0]
            edits.words += between[same[1]]
            del between[same[1]]
        elif typo := next((word for word in between if _is_typo(own[index].folded, word.folded)), None):
            edits.places[index] = typo[:2]
            edits.words.append(typo)
            edits.typos.append(typo.folded)
            between.remove(typo)
        else:
            left.append(index)
        index += size
    edits.dropped += left
    return left, between


def _is_typo(own: str, found: str) -> bool:
    if own.isdigit():
        return found == "0" * len(own)  # some datasets mask their digits
    return len(own + found) > 3 and (own + found).isalpha() and OSA.distance(own, found) <= 1 + (len(own) >= 8)


def _beside(text: str, edits: Edits, outside: list[Word], is_column: bool) -> list[Word]:
    """The words before a copy or after it, the nearest first, if its line goes on there."""
    first, last = min(edits.words), max(edits.words)
    if before := [word for word in outside[::-1] if word.end <= first.start]:
        return before if is_column or not _BREAK.search(text, before[0].end, first.start) else []
    after = [word for word in outside if word.start >= last.end]
    return after if after and (is_column or not _BREAK.search(text, last.end, after[0].start)) else []


def _is_structured(gap: str) -> bool:
    """Whether what stands between two words is a notation's, and no prose."""
    return bool(_STRUCTURE.search(gap := _QUOTING.sub(" ", gap))) and not _PROSE.search(gap)


def _is_markup(text: str, word: Word) -> bool:
    floor = max(word.start - 1000, 0)
    opening = text.rfind("<", floor, word.start)
    is_open = opening > text.rfind(">", floor, word.start) and not text[opening + 1].isspace()
    return is_open and ">" in text[word.end : word.end + 1000]
