"""The few strings that an index is asked for, to find the copies of a sentence or item."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from ...core.folding import UNSPACED, fold, weight
from ...core.sentences import Item, Sentence

VERSION = 1  # of this choice. With another one, an index is asked again.
Ladder = tuple[str, ...]  # a string, and perhaps a longer one to try if it is too common

_SHORT, _LONG = 24, 64  # a window's least weight, in letters
_LEAST, _MOST_CHARACTERS = 12, 120  # so that even in bytes, no query passes the hosted limit of 500 tokens
_UNIT = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S){{1,{_LONG // 2}}}")
# What copies often write in another way: spaced out, escaped, curled, or wrapped into another line.
_FRAGILE = re.compile(r"""["'\\‘’“”<>&]|\s\s|[^\S ]""")
_PUNCTUATION = re.compile(r"[^\w\s]")
_NO_SPACE = re.compile(
    rf" (?=[.,;:!?%)\]]|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[$]) "
    rf"|(?<={UNSPACED.pattern}) | (?={UNSPACED.pattern})"
)


class Queries:
    """Rare is what few sentences of the split hold, so the words of a template are passed over."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._total = len(sentences)
        texts = ("\n".join(text for text, _ in _texts(sentence)) for sentence in sentences)
        self._holders = Counter(unit for text in texts for unit in set(_UNIT.findall(text.lower())))

    def of(self, sentence: Sentence) -> list[Ladder]:
        ladders = [ladder for text, most in _texts(sentence) for ladder in self._windows(text, most)]
        if sentence.labels and ladders:
            ladders += self._columns(sentence)
        return list({ladder[0]: tuple(dict.fromkeys(filter(None, ladder))) for ladder in ladders}.values())

    def _rarity(self, unit: str) -> float:
        return math.log((self._total + 1) / (self._holders[unit.lower()] or 1)) + min(len(unit), 12) / 4

    def _windows(self, text: str, most: int) -> Iterator[Ladder]:
        """The best windows that do not overlap, each within a line."""
        windows = []
        for line in map(_Line, dict.fromkeys(text.splitlines())):
            rarities = [self._rarity(unit[0]) for unit in line.units]
            for first, stop in dict.fromkeys(line.grown(n, n + 1, _SHORT) for n in range(len(rarities))):
                window, letters = line.text(first, stop), line.weights[stop] - line.weights[first]
                if letters >= _LEAST and window:
                    cost = 8 * len(_FRAGILE.findall(window)) + 3 * len(_PUNCTUATION.findall(window))
                    cost += max(_SHORT - letters, 0)
                    windows.append((cost - sum(sorted(rarities[first:stop])[-3:]), line, first, stop))
        taken: list[tuple[_Line, int, int]] = []
        for _, line, first, stop in sorted(windows, key=itemgetter(0)):
            if len(taken) < most and not any(line is other and first < b and a < stop for other, a, b in taken):
                taken.append((line, first, stop))
                yield line.text(first, stop), line.text(*line.grown(first, stop, _LONG))

    def _columns(self, sentence: Sentence) -> Iterator[Ladder]:
        """The row of the sentence's rarest word, and the words from there on as a JSON array."""
        words = [word[: _LEAST * 2] for word in sentence.words]
        at = max(range(len(words)), key=lambda n: (words[n].isalpha(), self._rarity(words[n])))
        word, label = words[at], next(iter(sentence.labels.values()))[at][:_LEAST]
        yield (f"\n{at + 1}\t{word}\t",)
        yield f"\n{word}\t", f"\n{word}\t{label}"
        if not sentence.heads:
            yield (f"\n{word} {label}",)
        first = max(min(at, len(words) - 4), 1)
        yield ('"' + '", "'.join(words[first : first + 4]),)


class _Line:
    """The words of a line but the first, whose token may lack the space that a query's has."""

    def __init__(self, line: str) -> None:
        self._line, self.units = line, list(_UNIT.finditer(line))[1:]
        self.weights = [0, *accumulate(weight(fold(unit[0])) for unit in self.units)]  # before each word

    def grown(self, first: int, stop: int, least: int) -> tuple[int, int]:
        """A run of words, widened to some weight: to the right as far as the line goes, and then to the left."""
        stop = max(stop, min(bisect_left(self.weights, self.weights[first] + least), len(self.units)))
        if stop == len(self.units):
            first = min(first, max(bisect_right(self.weights, self.weights[stop] - least) - 1, 0))
        return first, stop

    def text(self, first: int, stop: int) -> str:
        text = self._line[self.units[first].start() : self.units[stop - 1].end()]
        return text[:_MOST_CHARACTERS].rstrip(".,;:!?\"')] ")


def _texts(sentence: Sentence) -> list[tuple[str, int]]:
    """The texts that a copy may hold, each with the most windows to take from it."""
    if sentence.item:
        return _item_texts(sentence.item)
    spaced = " ".join(sentence.words)
    return [(_NO_SPACE.sub("", sentence.surface or spaced), 2), (spaced, 1)]


def _item_texts(item: Item) -> list[tuple[str, int]]:
    # A choice follows its letter and a space, so a word is put first that the windows can leave out.
    choices = "\n".join(f"A {choice}" for choice in item.choices)
    return [*((text, 3) for text in item.texts), (choices, 1), (item.solution or "", 1), (item.context or "", 1)]
