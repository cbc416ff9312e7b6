"""Groups from nested data, be it brackets or markup: the children of one node stand together."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ..groups import Group, Row, Tags, phrase
from .inline import periodic

_MOST_KEYS = 40
_WIDEST_GAP = 300


@dataclass(slots=True)
class Node:
    start: int
    name: str = ""  # the key that it stands under, or its element's name
    end: int = 0
    cells: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # one for each cell, and empty where it has none
    spans: list[tuple[int, int] | None] = field(default_factory=list)  # likewise, where it is known
    children: list["Node"] = field(default_factory=list)
    is_prose: bool = False  # a stray bracket opened it, so its cells are no data

    def add(self, key: str, cell: str, span: tuple[int, int] | None = None) -> None:
        self.spans.append(span)
        self.keys.append(key)
        self.cells.append(cell)

    def is_record(self) -> bool:
        """Whether its cells are told apart by their keys, not by their order."""
        return len(set(self.keys)) == len(self.keys) and "" not in self.keys


def node_groups(node: Node, text: str, tags: Tags, list_shape: str, record_shape: str) -> Iterator[Group]:
    """The groups that a finished node holds."""
    children = [child for child in node.children if child.cells and not child.is_prose]
    phrases = [
        Row(*(span or (node.start, node.end)), phrase(cell, tags), key)
        for key, cell, span in zip(node.keys, node.cells, node.spans, strict=True)
        if " " in cell or cell.count(",") > 1
    ]
    for is_record, alike in groupby(children, Node.is_record):
        for run in _runs(list(alike), text) if is_record else ():
            yield from _records(run, tags, record_shape)
    lists = [child for child in children if not child.is_record()]
    for run in _runs(lists, text):
        # The items of a list of lists go by its name.
        rows = [Row(child.start, child.end, child.cells, child.name or node.name) for child in run]
        yield Group(list_shape, [*phrases, *rows])
        phrases = []
    if len(phrases) > 1:
        yield Group(list_shape, phrases)
    if node.is_prose:
        return
    if len(node.cells) >= 3 and node.is_record() and 4 * tags.count(node.cells) >= 3 * len(node.cells):
        pairs = zip(node.keys, node.cells, strict=True)  # a mapping from words to labels
        yield Group(record_shape, [Row(node.start, node.end, list(pair)) for pair in pairs])
    elif len(node.cells) >= 6 and not node.is_record() and 2 < tags.count(node.cells) < 0.85 * len(node.cells):
        yield from periodic([Row(node.start, node.end, [cell]) for cell in node.cells], tags)


def _runs(nodes: list[Node], text: str) -> Iterator[list[Node]]:
    """Part siblings at a blank line or a stretch of other text."""
    first = 0
    for index in range(1, len(nodes) + 1):
        gap = text[nodes[index - 1].end : nodes[index].start] if index < len(nodes) else "\n\n"
        if "\n\n" in gap or (len(gap) > _WIDEST_GAP and len(gap.split()) > 20):
            yield nodes[first:index]
            first = index


def _records(nodes: list[Node], tags: Tags, shape: str) -> Iterator[Group]:
    labelled = [node for node in nodes if not tags.known.isdisjoint(node.cells)]
    keys = Counter(key for node in labelled for key in node.keys)
    names = [key for key, count in keys.items() if 2 * count >= len(labelled)][:_MOST_KEYS]
    label_keys = {
        k for node in labelled for k, c in zip(node.keys, node.cells, strict=True) if c in tags.strong or c == "O"
    }
    rows = []
    for node in nodes if labelled else ():
        record = dict(zip(node.keys, node.cells, strict=True))
        if not label_keys or any(record.get(key, "_") not in ("_", "null", "None") for key in label_keys):
            rows.append(Row(node.start, node.end, [record.get(name, "_") for name in names]))
    if rows:
        yield Group(shape, rows, names)
