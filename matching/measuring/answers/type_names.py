"""Where a text names a span type, and where the same word is only prose, a feature or a part of an address."""

import re
from functools import lru_cache

from ....core.spans import is_span_label
from ...normalising.labels import canonical, type_pattern
from .pairing import Mention

# What leads up to a word of running text, unless that says "Oslo is a location".
_IN_PROSE = re.compile(r"(?<![\w-])(?!(?:an?|as|is|are|type|entity|label|of type) \Z)[a-z]+ \Z")
_PART = r"""(?:[^\s"'<>()\[\]|,\\]|\([^\s()]{0,80}\))"""
# A URL, the target of a link, a folder in a path, or the end of a host's name. `[Oslo](location)` has none.
_ADDRESS = re.compile(rf"""(?:https?://|www\.|href=\\?["']?|\]\([\w-]*[/.#]){_PART}+|/[a-z]+/\w|\w\.org\b""")
_LONGEST_ADDRESS = 300
_GRAMMATICAL_PERSON = re.compile(r"Person(?:\[\w+\])?=[0-4](?![\d:-])")  # a feature in Universal Dependencies


def types_in(labels: frozenset[str], text: str, start: int, end: int) -> list[Mention]:
    """The mentions of the usual types, and of those in a dataset's `labels`."""
    return [
        Mention(*match.span(), canonical(match[0]), True)
        for match in _pattern(labels).finditer(text, start, end)
        if not (_is_prose(match) or _is_in_address(match) or _GRAMMATICAL_PERSON.match(text, match.start()))
    ]


@lru_cache(maxsize=64)
def _pattern(labels: frozenset[str]) -> re.Pattern[str]:
    return type_pattern(frozenset(label[2:] for label in labels if is_span_label(label)) - {""})


def _is_prose(name: re.Match[str]) -> bool:
    return not name[0].isupper() and bool(_IN_PROSE.search(name.string, max(name.start() - 20, 0), name.start()))


def _is_in_address(name: re.Match[str]) -> bool:
    """An address that ends in a capitalised type, such as `https://schema.org/Person`, does name that type."""
    text, start, end = name.string, name.start(), name.end()
    first = max(start - _LONGEST_ADDRESS, 0)
    for address in _ADDRESS.finditer(text, first, end + _LONGEST_ADDRESS):
        if address.start() <= start < address.end():
            return not (address.end() == end and text[start - 1] in "/#" and name[0][0].isupper())
    return False
