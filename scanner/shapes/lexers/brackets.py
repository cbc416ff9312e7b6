"""The lexers for data as programs print it: JSON, Python lists and tuples, and YAML."""

import re

from ..escapes import unescaped
from ..groups import Group, Tags
from .nodes import Node, node_groups

# A quotation mark opens a string only where a value can start, so an apostrophe in prose swallows nothing.
_ITEM = re.compile(
    r"""(?P<open>[\[({])|(?P<close>[\])}])
    |(?:(?<![^\s\[({,:=])[ub]?(?:"(?P<double>(?:[^"\\\n]++|\\.)*+)"|'(?P<single>(?:[^'\\\n]++|\\.)*+)')(?![^\s\])},:;])
       |(?P<bare>[^\s\[\](){},:=]++))(?P<follows>[ ]*+[:=]|\()?""",
    re.VERBOSE,
)
_FIELD = re.compile(r"""^[ \t]*+(-[ ]++)?(\w{1,30})[ ]*+[:=][ ]*+([^\n]++)$""", re.MULTILINE)
_RUNS_ON = re.compile(r"[ \t\r]*+\n\s*+[^\s\])},]|(?: ++[^\s\])},]++){3}")
_DEEPEST = 200  # no annotation lies deeper; further brackets only end the node before them


def bracket_groups(text: str, tags: Tags) -> list[Group]:
    """Groups from the lists, tuples and objects in a text. Brackets need not balance."""
    groups: list[Group] = []
    stack = [Node(0)]
    key = ""

    def close(end: int) -> None:
        node = stack.pop()
        node.end = end
        if node.cells or node.children:
            groups.extend(node_groups(node, text, tags, "tuples", "objects"))
            node.children = []
            if stack:
                stack[-1].children.append(node)

    for item in _ITEM.finditer(text):
        if item["close"]:
            if len(stack) > 1:
                close(item.end())
        elif item["open"] or item["follows"] == "(":
            if len(stack) > _DEEPEST:
                close(item.start())
            stack.append(Node(item.start(), key))
        else:
            cell = item["bare"] or item["double"] or item["single"] or ""
            cell = unescaped(cell) if "\\" in cell and not item["bare"] else cell
            if item["follows"]:
                key = cell
                continue
            if len(stack) > 1 or not item["bare"]:
                stack[-1].add(key, cell, item.span())
                # In data, a bare item is soon followed by a comma or a bracket.
                stack[-1].is_prose |= bool(item["bare"]) and not key and _RUNS_ON.match(text, item.end()) is not None
        key = ""
    while stack:
        close(len(text))
    return groups


def field_groups(text: str, tags: Tags) -> list[Group]:
    """Groups from `key: value` lines. A dash, or a key that comes again, starts the next record."""
    root = Node(0, end=len(text))
    for line in _FIELD.finditer(text):
        last = root.children[-1] if root.children else None
        if last is None or line[1] or line[2] in last.keys or line.start() > last.end + 1 or len(last.keys) > 40:
            root.children.append(last := Node(line.start()))
        value = line[3].rstrip()
        last.add(line[2], value[1:-1] if len(value) > 2 and value[0] == value[-1] in "\"'" else value)
        last.end = line.end()
    return list(node_groups(root, text, tags, "tuples", "objects"))
