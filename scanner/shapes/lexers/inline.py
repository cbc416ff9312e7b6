"""The lexers for several labelled words on one line: `word/TAG`, `word|POS|BIO`, `word(TAG)`, `word TAG word TAG`."""

import re
from collections import Counter
from collections.abc import Iterator

from ..groups import Group, Row, Tags

_LINE = re.compile(r"[^\n]+")
_FIELD = re.compile(r"\S+")
_WRAPPED_TAG = re.compile(r"(?:.*[^\w$-])??([A-Z][\w$-]*)(?:[^\w$-].*)?")
_PHRASE_BRACKET = re.compile(r"[\[(][A-Z-]*|[\])]+")
_LATEX = re.compile(r"\\[a-z]+(?=\{)")
_PERIODS = {2: 1, 3: 1, 4: 1, 5: 1, 10: 3}  # cells for each word, and the place of its first label among them


def _parts(field: str, separator: str) -> list[str]:
    field = _LATEX.sub("", field) if "\\" in field else field
    if separator in "_-" and (span := re.search(f"{separator}([BIESLU]-[A-Za-z][\\w-]{{0,40}})$", field[-45:])):
        return [*field[: -len(span[0])].split(separator), span[1]]  # the label itself holds the separator
    return field.split(separator)


def _bare(cell: str, tags: Tags) -> str:
    """A label without the bracket or quotation mark that clings to it."""
    if cell in tags.known or len(cell) > 60:
        return cell
    if cell[:-1] in tags.known and cell[-1:] in ")]}>\"'":
        return cell[:-1]
    return match[1] if (match := _WRAPPED_TAG.fullmatch(cell)) and match[1] in tags.known else cell


def inline_groups(text: str, tags: Tags, separator: str) -> list[Group]:
    """A group for each line, with a row for each word."""
    lines = [
        [
            (field, [field[0]] if field[0] in tags.strong else _parts(field[0], separator))
            for field in _FIELD.finditer(text, *line.span())
        ]
        for line in _LINE.finditer(text)
        if separator in line[0]
    ]
    forms: Counter[tuple[int, bool]] = Counter()  # the number of parts, and whether the word comes last
    crowded = 0
    for fields in lines:
        before = forms.total()
        for _, parts in fields:
            if len(parts) > 1 and (label_last := _bare(parts[-1], tags) in tags.known) | (parts[0] in tags.known):
                forms[len(parts), not label_last] += 1
            elif len(parts) > 1 and _bare(parts[0], tags) in tags.known:
                forms[len(parts), True] += 1
        crowded += (labelled := forms.total() - before) > 1 and 3 * labelled > min(len(fields), 30)
    if not crowded:  # one word on each line is a column file
        return []
    width, word_last = forms.most_common(1)[0][0]
    return [Group("inline", _rows(fields, tags, separator, width, word_last)) for fields in lines]


def _rows(
    fields: list[tuple[re.Match[str], list[str]]], tags: Tags, separator: str, width: int, word_last: bool
) -> list[Row]:
    rows = []
    loose: list[str] = []  # the first parts of a word that has spaces in it
    for field, parts in fields:
        if len(parts) < width:
            if not _PHRASE_BRACKET.fullmatch(field[0]):
                loose.append(field[0])
            continue
        if word_last:
            cells = [*(_bare(part, tags) for part in parts[: width - 1]), separator.join(parts[width - 1 :])]
        else:
            cells = [separator.join(parts[: 1 - width]), *(_bare(part, tags) for part in parts[1 - width :])]
        if loose and len(loose) <= 3 and not word_last and ("".join(loose).isalnum() or not cells[0]):
            cells[0] = " ".join([*loose, cells[0]]).strip()
        elif loose:
            rows.append(Row(field.start(), field.start(), []))  # other text parts two sentences
        rows.append(Row(*field.span(), cells))
        loose = []
    return rows


def periodic_groups(text: str, tags: Tags) -> list[Group]:
    """Groups from lines in which words and labels take turns, as when a column file has lost its line ends."""
    return [
        group
        for line in _LINE.finditer(text)
        if len(line[0].split(maxsplit=6)) > 5
        for group in periodic([Row(*field.span(), [field[0]]) for field in _FIELD.finditer(text, *line.span())], tags)
    ]


def periodic(items: list[Row], tags: Tags) -> list[Group]:
    """Cut a flat series of one-cell rows into records, wherever a label comes back at even steps."""
    cells = [item.cells[0] for item in items]
    taken = bytearray(len(cells))
    groups = []
    for count, period, first in sorted(_cycles(cells, tags), key=lambda cycle: (-cycle[0], cycle[1])):
        stop = first + count * period
        if taken.find(1, first, stop) < 0:
            taken[first:stop] = b"\1" * (stop - first)
            starts = range(first, stop, period)
            rows = [Row(items[n].start, items[n + period - 1].end, cells[n : n + period]) for n in starts]
            groups.append(Group("inline", rows))
    return groups


def _cycles(cells: list[str], tags: Tags) -> Iterator[tuple[int, int, int]]:
    """The number of records, their period and their first cell, for each series of at least three."""
    labelled = [index for index, cell in enumerate(cells) if cell in tags.known]
    is_label = set(labelled)
    for period, place in _PERIODS.items():
        for index in labelled:
            if index - period in is_label or index + period not in is_label or 0 < index < place:
                continue
            first, count = index - place if index else 0, 0
            while index + count * period in is_label and first + (count + 1) * period <= len(cells):
                count += 1
            words = cells[first + (period == 10 or not index) : first + count * period : period]
            if count >= 3 and 2 * tags.count(words) < count:
                yield count, period, first
