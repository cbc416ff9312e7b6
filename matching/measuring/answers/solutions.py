"""A worked solution, or code: it counts when most of the reference text is there."""

import builtins
import keyword
import re

from ....core.sentences import ANSWER, Item
from ... import deciding
from ...normalising.documents import Span
from .records import Answer, Record

_RUN, _RUN_OF_CODE = 4, 8  # words, and for code with its punctuation. Round brackets come and go as it is reformatted.
_WORD = re.compile(r"[^\W_]+|[-+*/^<>]")
_TOKEN = re.compile(r"(?P<name>(?<![\w.])[A-Za-z_]\w*)|\w+|[^\w\s()]")  # a name that is no attribute
_FIXED_NAMES = frozenset([*keyword.kwlist, *(name for name in dir(builtins) if name.islower())])
_PASSED_OVER = re.compile(r"<<[^<>]*>>|</?[a-z]+(?: [^<>]*)?>")  # GSM8K's calculations, and markup
_COMMENT = re.compile(r"(?m)(?:#|// ).*$|^ *\d+[\t:|]")  # or a line's number
_DEFINITION = re.compile(r"(?m)^(?:def|function|func|fn) +\w+ ?\(")

Runs = dict[tuple[object, ...], Span]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


def _runs_of_words(text: str, size: int) -> Runs:
    words = list(_WORD.finditer(_blanked(_PASSED_OVER, text)))
    lowered = [word[0].lower() for word in words]
    firsts = range(len(words) - size, -1, -1)
    return {tuple(lowered[at : at + size]): (words[at].start(), words[at + size - 1].end()) for at in firsts}


def _runs_of_code(text: str, size: int) -> Runs:
    """A name is known by where it first stands in its run, so renaming changes nothing."""
    tokens = list(_TOKEN.finditer(_blanked(_COMMENT, text)))
    spelled = [token[0] for token in tokens]
    is_name = [bool(token["name"]) and token[0] not in _FIXED_NAMES for token in tokens]
    runs: Runs = {}
    for at in range(len(tokens) - size, -1, -1):
        own = spelled[at : at + size]
        run = tuple(own.index(token) if is_name[at + n] else token for n, token in enumerate(own))
        runs[run] = tokens[at].start(), tokens[at + size - 1].end()
    return runs


def _shared(reference: str, text: str, is_code: bool) -> tuple[float, list[Span]]:
    """The share of a reference's runs that a text has, and where."""
    if (start := text.find(reference := reference.strip())) >= 0 and len(reference.split()) > 1:
        return 1.0, [(start, start + len(reference))]
    ways = [(_runs_of_words, _WORD, _RUN), (_runs_of_code, _TOKEN, _RUN_OF_CODE)]
    best: tuple[float, list[Span]] = 0.0, []
    for runs_of, token, longest in ways[: 1 + is_code]:
        size = max(min(len(token.findall(reference)), longest), 1)
        own, found = runs_of(reference, size), runs_of(text, size)
        places = [found[run] for run in own if run in found]
        best = max(best, (len(places) / max(len(own), 1), places))
    return best


def _is_code(item: Item) -> bool:
    """A whole function, or the indented body of the one in its question. Any prose would pass for renamed prose."""
    solution = (item.solution or "").lstrip("\n")
    return bool(
        item.tests or _DEFINITION.match(solution) or (solution[:2].isspace() and _DEFINITION.search(item.question))
    )


def read_solution(item: Item, record: Record) -> Answer | None:
    share, places = _shared(item.solution, record.text, _is_code(item)) if item.solution else (0.0, [])
    return Answer(ANSWER, True, share, [record.mark(*place) for place in places]) if share >= deciding.PHRASES else None


def has_tests(item: Item, record: Record) -> bool:
    return bool(item.tests and _shared("\n".join(item.tests), record.text, is_code=False)[0] == 1)
