"""The lexer for lines of cells between separators: column files, CSV, Markdown tables, rows of tags under words."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from ..groups import Group, Row, Tags, phrase

_RULE = re.compile(r"[\s|:+=-]*[-=]{3}[\s|:+=-]*")
_CAPTION = re.compile(
    r"(?i)\w[\w ]{0,20}[:=]\s(?!.{0,80}(?:tokens|labels):)|.{0,120}?\b(?:tokens|words|labels|tags):\s"
)
_CHUNK_BRACKET = re.compile(r"^\([A-Z]+ |(?<=[A-Z$])\)+$")
_MOST_EXTRA_CELLS = 3


def line_groups(text: str, tags: Tags, separator: str | None) -> list[Group]:
    """A group for each paragraph. No separator means any white space."""
    groups: list[Group] = []
    rows: list[Row] = []
    end, is_spaced = -1, False
    for line in [*text.split("\n"), ""]:
        start, end = end + 1, end + 1 + len(line)
        is_plain = separator == "\t" and " " not in line  # the common case, kept quick
        cells = line.strip().split("\t") if is_plain else _cells(line, separator)
        if any(cells):
            if not ("---" in line or "===" in line) or len(line) > 1000 or not _RULE.fullmatch(line) or len(cells) == 1:
                rows.append(Row(start, end, cells))
        elif rows:
            if len(rows) == 1 and is_spaced and len(rows[0].cells) == len(groups[-1].rows[0].cells):
                groups[-1].rows.append(rows[0])  # a blank line after every row, as a forum shows it
            else:
                groups.append(Group("columns", _evened(rows, tags, separator or " ")))
                is_spaced = len(rows) == 1
            rows = []
    return groups


def plain_column_groups(text: str, tags: Tags) -> list[Group]:
    """The paragraphs that can only be columns between spaces: narrow ones, and those that number their rows."""

    def is_plain(cells: list[str]) -> bool:
        return "|" not in cells[:2] and (
            len(cells) <= 5 or (any(map(str.isdigit, cells[:3])) and tags.count(cells) < 5)
        )

    groups = line_groups(text, tags, None)
    return [group for group in groups if 4 * sum(is_plain(row.cells) for row in group.rows) >= 3 * len(group.rows) > 3]


def phrase_groups(text: str, tags: Tags, separator: str | None) -> list[Group]:
    """A group for each line that has a sentence in one cell and its labels in another."""
    groups = []
    for line in re.finditer(r"[^\n]+", text):
        if separator is None:  # the labels simply follow the words
            cells = line[0].split()
            count = next((index for index, cell in enumerate(reversed(cells)) if cell not in tags.known), 0)
            count = min(count, len(cells) // 2)  # the last word may be a full stop, which is a Penn tag too
            phrases = [cells[-2 * count : -count], cells[-count:]] if count > 2 else []
        else:
            phrases = [phrase(cell, tags) for cell in _cells(line[0], separator)]
        if len(phrases) > 1:
            groups.append(Group("rows", [Row(*line.span(), cells) for cells in phrases if len(cells) > 1]))
    return groups


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        caption = _CAPTION.match(line.lstrip()) if ":" in line or "=" in line else None  # the pattern is slow
        return line.lstrip()[caption.end() :].split() if caption else line.split()
    line = line.strip()
    if separator == "\t":
        return [cell.strip() for cell in line.split("\t")]
    if separator == "|" and line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    if separator in ",;" and line.count('"') > 1 and len(line) < csv.field_size_limit():
        return [
            cell.strip()
            for cell in next(csv.reader([line.replace("\r", " ")], delimiter=separator[0], skipinitialspace=True))
        ]
    if separator == "/":  # NLTK prints a chunked sentence with one word on each line
        line = _CHUNK_BRACKET.sub("", line)
    return [_unwrapped(cell.strip()) for cell in line.split(separator)]


def _unwrapped(cell: str) -> str:
    """A cell without its quotes or Markdown emphasis."""
    while 2 < len(cell) < 200 and cell[0] == cell[-1] and cell[0] in "\"'`*":
        cell = cell[1:-1]
    return cell


def _evened(rows: list[Row], tags: Tags, separator: str) -> list[Row]:
    """Put together again the words that hold the separator, such as `1,000` in a CSV file that does not quote."""
    if separator == "\t":  # no word holds one
        return rows
    widths = Counter(len(row.cells) for row in rows if not tags.known.isdisjoint(row.cells))
    if len(widths) < 2:
        return rows
    width = min(widths, key=lambda candidate: (-widths[candidate], candidate))
    usual = [row.cells for row in rows if len(row.cells) == width][:20]
    is_free = [
        2 * sum(c in tags.known or c.isdigit() for c in column) <= len(column) for column in zip(*usual, strict=True)
    ]
    if not 1 < width <= 6 or True not in is_free:
        return rows
    return list(_merged(rows, tags, separator, width, is_free.index(True)))


def _merged(rows: list[Row], tags: Tags, separator: str, width: int, word: int) -> Iterator[Row]:
    for row in rows:
        stop = word + 1 + len(row.cells) - width
        others = row.cells[:word] + row.cells[stop:]
        if width < len(row.cells) <= width + _MOST_EXTRA_CELLS and not tags.known.isdisjoint(others):
            row = row._replace(cells=[*row.cells[:word], separator.join(row.cells[word:stop]), *row.cells[stop:]])
        yield row
