"""The lexer for bracketed trees, whose leaves are `(TAG word)`."""

import re

from ..groups import Group, Row, Tags

_LEAF = re.compile(
    r"\(\s*+([^\s()]{1,20}+)\s++([^\s()]++(?: [^\s()]++){0,3}+|[()])\s*+\)|\[([^\s\[\]]{1,20}+) ([^\s\[\]]++) ?\]"
)
_BRACKET = re.compile(r"[()\[\]]")
_LEADING_CLOSERS = re.compile(r"[\s)\]]*")


def tree_groups(text: str, tags: Tags) -> list[Group]:
    """A group for each tree."""
    groups: list[Group] = []
    depth = end = 0
    for leaf in _LEAF.finditer(text):
        tag, word = leaf[1] or leaf[3], leaf[2] or leaf[4]
        gap = text[end : leaf.start()]
        closers = _LEADING_CLOSERS.match(gap)[0]  # type: ignore[index]
        closed = closers.count(")") + closers.count("]")
        if not groups or (closed >= depth and (depth or gap.strip(" "))) or len(gap.split()) > 30:
            groups.append(Group("tree", []))
            gap, depth = gap[len(closers) :].rpartition("\n\n")[2], 0
        for bracket in _BRACKET.findall(gap):
            depth = depth + 1 if bracket in "([" else max(depth - 1, 0)
        end = leaf.end()
        if tag != "-NONE-":  # a trace is no word
            groups[-1].rows.append(Row(*leaf.span(), [tag if tag in tags.known else tag.partition("-")[0], word]))
    return groups
