"""Text tables, such as CSV and TSV: what parts their cells, and where their rows end."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, tee

from .compression import plain_name

SEPARATORS = ",\t;|"
_BY_ENDING = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
_SAMPLE_ROWS = 50
_DOUBLED_QUOTE = re.compile(r'[^\t"]""')  # as only a quoted cell has it


class TableError(ValueError):
    """A row that cannot be read: one with an open quote, or one that is too large. Its line counts from 1."""

    def __init__(self, line: int, is_too_large: bool) -> None:
        super().__init__(line, is_too_large)
        self.line, self.is_too_large = line, is_too_large


def named_separator(name: str) -> str | None:
    """The separator that a file's name promises, or None if it is not named as a table."""
    return next((mark for ending, mark in _BY_ENDING.items() if plain_name(name).lower().endswith(ending)), None)


def separator_of(name: str, head: str) -> str:
    """The separator of a table, from its name and the start of its text.

    It is the one that the name promises, unless another gives more rows of one width, and most of them. That is for
    spreadsheets, which write `.csv` with semicolons in much of the world.
    """
    named = named_separator(name) or "\t"
    shares = {mark: _even_share(head, mark) for mark in dict.fromkeys(named + SEPARATORS)}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.5 else named


def _even_share(head: str, separator: str) -> float:
    """The share of the first rows that have the most usual number of cells, if that is more than one."""
    widths: Counter[int] = Counter()
    try:
        for cells, _ in islice(table_rows(io.StringIO(head, newline=""), separator), _SAMPLE_ROWS):
            if "".join(cells).strip():
                widths[len(cells)] += 1
    except TableError:  # the head ends inside a row, or this is not the separator
        widths[1] += 1
    return max((rows / widths.total() for width, rows in widths.items() if width > 1), default=0.0)


def table_rows(
    lines: Iterable[str], separator: str, limit: int = 1 << 30, keeps_bad_rows: bool = False
) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and its text in the file. The lines keep their ends, and a row has at most `limit` characters.

    Most TSV files quote nothing, so a quote that cannot be one of CSV's is a part of the text there. In CSV it is an
    error, or with `keeps_bad_rows` its line is a row of no cells. A quote that is never closed then raises at the end.
    """
    csv.field_size_limit(limit)
    rest, done, unclosed = iter(lines), 0, None
    while True:
        ahead, rest = tee(rest)
        reader = csv.reader(ahead, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        before = done
        try:
            for cells in reader:
                held = list(islice(rest, before + reader.line_num - done))
                if len(text := "".join(held)) > limit:
                    raise TableError(done + 1, is_too_large=True)
                done += len(held)
                if separator == "\t" and _are_whole_rows(held):
                    yield from map(_unquoted, held)
                else:
                    yield cells, text
            break
        except csv.Error as error:
            rest, copy = tee(rest)
            held = list(islice(copy, before + reader.line_num - done))
            is_cut = "end of data" in str(error) and not _are_whole_rows(held)
            if "limit" in str(error) or ((separator != "\t" or is_cut) and not keeps_bad_rows):
                raise TableError(done + 1, is_too_large="limit" in str(error)) from None
            unclosed = unclosed or (done + 1 if is_cut else None)
            del copy  # or it would keep every later line in memory
        yield _unquoted(next(rest)) if separator == "\t" else ([], next(rest))
        done += 1
    if unclosed:
        raise TableError(unclosed, is_too_large=False)


def _are_whole_rows(lines: list[str]) -> bool:
    """Whether lines that a quote joined have as many tabs each, so that the quote was only text."""
    if len(lines) < 2 or any(_DOUBLED_QUOTE.search(line) for line in lines):
        return False
    return "\t" in lines[0] and len({line.count("\t") for line in lines if line.strip()}) == 1


def _unquoted(line: str) -> tuple[list[str], str]:
    return line.rstrip("\r\n").split("\t"), line
