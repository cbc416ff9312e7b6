"""Which type belongs to which name in a list, whatever its notation: the one that less punctuation parts it from."""

import re
from collections.abc import Hashable
from itertools import groupby, pairwise
from statistics import mean
from typing import NamedTuple

_PARTING = {"]": 4, "}": 4, ")": 4, "\n": 3, "\t": 2, ";": 2, ",": 1, ".": 1}
_BRACKETED = re.compile(r"[\[({][^\[\](){}]*[\])}]")
_FARTHEST = 120  # characters other than spaces between a name and its type
_PROSE = re.compile(r"(?:\b[a-z]+ ){7}|\0")


class Mention(NamedTuple):
    start: int
    end: int
    value: Hashable
    is_type: bool = False


def paired(text: str, names: list[Mention], types: list[Mention]) -> list[tuple[Mention, Mention]]:
    """Types follow their names or lead them, one by one, for a group of names, or as a parallel list."""
    mentions = sorted(names + types, key=lambda mention: mention.start)
    runs = [list(run) for _, run in groupby(mentions, lambda mention: mention.is_type)]
    sides: dict[bool, list[tuple[int, list[Mention], list[Mention]]]] = {}  # by whether the type leads
    for left, right in pairwise(runs):
        between = text[left[-1].end : right[0].start]
        if len("".join(between.split())) <= _FARTHEST and not _PROSE.search(between):
            sides.setdefault(left[0].is_type, []).append(
                (max(_PARTING.get(mark, 0) for mark in _BRACKETED.sub("", between) + " "), left, right)
            )
    if not sides:
        return []
    type_leads = min(sides, key=lambda leads: (-len(sides[leads]), mean(cost for cost, _, _ in sides[leads])))
    pairs: list[tuple[Mention, Mention]] = []
    for _, left, right in sides[type_leads]:
        own, kinds = (right, left) if type_leads else (left, right)
        is_parallel = len(own) == len(kinds) and len(runs) == 2
        pairs += zip(own, kinds if is_parallel else [kinds[-type_leads]] * len(own), strict=True)
    return pairs
