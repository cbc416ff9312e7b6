"""The lexer for XML and HTML. It reads fragments, so elements need not be closed."""

import html
import re
from collections import Counter

from ..groups import Group, Tags
from .nodes import Node, node_groups

_ELEMENT = re.compile(r"""<(/?)([A-Za-z][\w:.$-]*+)((?:[^<>"]++|"[^"<\n]*+")*+)>""")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/]++))""")
_STYLING = frozenset("class style href align valign width colspan rowspan bgcolor color scope title".split())
_VOID = frozenset("br hr img col wbr".split())
_DEEPEST = 200


def markup_groups(text: str, tags: Tags) -> list[Group]:
    """A node's cells are its attributes and its text. An element with only one is a cell of its parent."""
    groups: list[Group] = []
    stack = [Node(0)]
    open_names: Counter[str] = Counter()

    def close(end: int) -> None:
        node = stack.pop()
        node.end = end
        open_names[node.name] -= 1
        is_word = node.keys == ["text"] and (node.name in tags.strong or node.cells[0] not in tags.known)
        if is_word and node.name in tags.known and text.endswith(f"</{node.name}>", 0, end):  # <NOUN>dog</NOUN>
            node.add("tag", node.name)
        is_cell = node.name.lower() in ("td", "th") and len(node.cells) < 2
        if stack and not node.children and (is_cell or len(node.cells) == 1):
            stack[-1].add("" if is_cell else node.name, "".join(node.cells))
        else:
            groups.extend(node_groups(node, text, tags, "markup", "markup"))
            node.children, node.name = [], ""
            if stack:
                stack[-1].children.append(node)

    end = 0
    for element in _ELEMENT.finditer(text):
        if len(stack) > 1 and (content := text[end : element.start()].strip()):
            stack[-1].add("text", html.unescape(content))
        end = element.end()
        closing, name, attributes = element.groups()
        # Table cells and rows, and words in SGML, end where the next one starts.
        if open_names[name] and (closing or name.lower() in ("td", "th", "tr", "li", "w")):
            while stack[-1].name != name:
                close(element.start())
            close(end if closing else element.start())
        if not closing and name.lower() not in _VOID and len(stack) < _DEEPEST:
            stack.append(Node(element.start(), name))
            open_names[name] += 1
            for key, *values in _ATTRIBUTE.findall(attributes):
                if (value := html.unescape("".join(values))) in tags.known or key.lower() not in _STYLING:
                    stack[-1].add(key, value)
            if attributes.strip() in tags.known:  # <w NN>dog
                stack[-1].add("tag", attributes.strip())
            if attributes.endswith("/"):
                close(end)
    while stack:
        close(len(text))
    return groups
