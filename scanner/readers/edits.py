"""What a copy of a shard is to lack: whole records, or parts of their strings with all else as it was."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

Shorter = Mapping[str, str]  # from a string of a record to what is left of it
Written = TypeVar("Written")

_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"', re.DOTALL)


@dataclass(frozen=True)
class Edits:
    """Each of the lines is dropped, unless it can be written with its strings shortened."""

    lines: Collection[int]
    shorter: Mapping[int, Shorter] = field(default_factory=dict)
    kept: set[int] = field(default_factory=set)  # those that were so written

    def rest(
        self, line: int, record: Written, shortened: Callable[[Written, Shorter], Written | None]
    ) -> Written | None:
        """What to write for a record, or None. `shortened` gives None unless it finds each of the strings as it is."""
        if line not in self.lines:
            return record
        rest = shortened(record, self.shorter[line]) if line in self.shorter else None
        if rest is not None:
            self.kept.add(line)
        return rest


def shortened_json(record: str, shorter: Shorter) -> str | None:
    found = set()

    def shortened(string: re.Match[str]) -> str:
        if (text := json.loads(string[0], strict=False)) not in shorter:
            return string[0]
        found.add(text)
        return json.dumps(shorter[text], ensure_ascii=string[0].isascii())

    try:
        result = _JSON_STRING.sub(shortened, record)
    except ValueError:
        return None
    return result if found == shorter.keys() else None


def shortened_row(cells: Sequence[str], row: str, shorter: Shorter) -> str | None:
    """Of a table. A cell that had line ends is in quotes, so what is left of it needs no others."""
    for text, rest in shorter.items():
        written = '"{}"'.format(text.replace('"', '""'))
        if not 0 < cells.count(text) == row.count(written):
            return None
        row = row.replace(written, '"{}"'.format(rest.replace('"', '""')))
    return row
