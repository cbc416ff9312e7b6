"""Signs: the numbers, operators and brackets that folding drops or runs together, although they carry meaning."""

import html
import re
from typing import Literal

from rapidfuzz.distance import Levenshtein

from ..core.folding import fold

Difference = Literal["none", "extra", "lost", "changed"]

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SPELLINGS = (
    dict(zip(_NUMBER_WORDS, map(str, range(13)), strict=True))
    | dict(zip(("-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"), "()[]{}", strict=True))
    | dict(zip("−–×·÷≤≥≠（）", ("-", "-", "*", "*", "/", "<=", ">=", "!=", "(", ")"), strict=True))
)
# Markup, a quoted or commented line's start, a prompt of Python's, and the comma in 1,000.
_NOT_SIGNS = re.compile(r"</?[a-z][\w-]*(?: [\w-]+=[^<>]*)?/?>|\n[ \t]*[>*/|]+|>>>|(?<=\d) ?, ?(?=\d{3}\b)")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
_SIGN = re.compile(
    rf"-[lr][rsc]b-|\d+|\b(?:{'|'.join(_NUMBER_WORDS)})\b|[<>=!] ?=|[+*/^=<>×·÷≤≥≠()\[\]{{}}（）]"
    r"|[-−–](?= ?(?:\d|[a-z]\b(?<!\w\w..)))|(?<=\d)\.(?=\d)"
)
_BRACKETS = frozenset("()[]{}")
_DECORATIVE = frozenset("*/.")


def signs(text: str) -> list[str]:
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", text.lower())
    found = _SIGN.findall(_NOT_SIGNS.sub("", html.unescape(text)))
    return [_SPELLINGS.get(sign, sign).replace(" ", "") for sign in found]


def _is_within(some: list[str], others: list[str]) -> bool:
    rest = iter(others)
    return all(sign in rest for sign in some)


def brackets_differ(own: list[str], found: list[str], decorated: bool) -> bool:
    own, found = ([sign for sign in listed if sign in _BRACKETS] for listed in (own, found))
    return not _is_within(own, found) if decorated else own != found


def brackets_moved(own: str, found: str) -> bool:
    """Whether two texts with the same words and brackets have those at different places."""
    parts = [[len(fold(part)) for part in re.split(r"[()\[\]{}]", text)] for text in (own, found)]
    return len(parts[0]) == len(parts[1]) and parts[0] != parts[1]


def difference(own: list[str], found: list[str], decorated: bool) -> Difference:
    """How a copy's numbers and operators differ from its target's. Digits that are masked as 0 are only lost."""
    own, found = ([sign for sign in listed if sign not in _BRACKETS] for listed in (own, found))
    if _is_within(own, found):
        return "none" if decorated or _is_within([sign for sign in found if sign not in _DECORATIVE], own) else "extra"
    found = [sign for sign in found if sign not in _DECORATIVE or sign in own]
    replaced = [found[edit.dest_pos] for edit in Levenshtein.editops(own, found) if edit.tag == "replace"]
    is_masked = not any(sign.strip("0") for sign in found if sign.isdigit()) and "00" in "".join(found)
    return "changed" if replaced and not decorated and not is_masked else "lost"
