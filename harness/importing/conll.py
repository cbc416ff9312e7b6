"""Prediction files in conlleval's format: a word a line, with its gold and its predicted label last."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...core.datasets.tagging.columns import unquoted
from ...core.db.store import Store
from ...core.errors import InputError, SettingsError
from ...core.files import read_text
from ...core.sentences import ANSWER

NO_LABEL = "_"
_BOUNDARIES = ("-DOCSTART-", "-X-")
_HEADER_WORDS = {"gold", "true", "label", "predicted", "prediction", "pred"}
_WORD, _GOLD, _PREDICTED = 0, 2, 3  # any other column has the rank 1
_RANKS = {
    _WORD: re.compile(r"(word|token|form)s?"),
    _GOLD: re.compile(r"(gold|true)([ _-]?(label|tag)s?)?|(label|tag)s?|y_true"),
    _PREDICTED: re.compile(r"pred(icted|iction)?([ _-]?(label|tag))?s?|y_pred"),
}


@dataclass(frozen=True)
class Row:
    line: int
    fields: tuple[str, ...]

    @property
    def predicted(self) -> str | None:
        return None if self.fields[-1] == NO_LABEL else self.fields[-1]


def read_rows(path: Path, least_columns: int) -> list[list[Row]]:
    """Each sentence's rows, less a header. Tabs part the columns if most rows have them, so a word may hold a space."""
    lines = read_text(path).split("\n")
    filled = [line.strip() for line in lines if line.strip() and not line.startswith("# ")]
    by_tabs = 2 * sum(line.count("\t") >= least_columns - 1 for line in filled) > len(filled)
    rows = [Row(number, _fields(line, by_tabs)) for number, line in enumerate(lines, 1)]
    if header := _header(rows, least_columns):
        rows = rows[header[0] - 1 :]  # what is above it is a title
    widths = Counter(len(row.fields) for row in rows if row.fields and not row.fields[0].startswith("#"))
    width = max(widths, key=widths.__getitem__, default=0)
    if width < least_columns:
        needed = "a word, its gold label and its predicted label" if least_columns == 3 else "a word and its label"
        raise InputError(path, None, f"each line needs {needed}, split by spaces or tabs.")
    sentences: list[list[Row]] = [[]]
    for row in rows:
        if not row.fields or row.fields[0] in _BOUNDARIES:
            sentences.append([])
        elif len(row.fields) == width and not _is_comment(row):
            sentences[-1].append(row)
        elif not row.fields[0].startswith("#"):
            problem = f"{len(row.fields)} columns, where other lines have {width}. Give every word all its columns."
            raise InputError(path, row.line, problem)
    if header:
        del sentences[0][0]
        sentences = [[Row(row.line, tuple(row.fields[n] for n in header[1])) for row in one] for one in sentences]
    if not any(sentences):
        raise InputError(path, None, "holds no words.")
    return [sentence for sentence in sentences if sentence]


def _fields(line: str, by_tabs: bool) -> tuple[str, ...]:
    # Not str.split(), which would also cut a word at a no-break space.
    cells = line.split("\t") if by_tabs and "\t" in line.strip() else line.replace("\t", " ").split(" ")
    return tuple(unquoted([cell.strip(" ") for cell in cells if cell.strip(" ")]))


def _header(rows: Sequence[Row], least_columns: int) -> tuple[int, list[int]] | None:
    """The header's line, and the order that puts the words first and the gold and the predicted labels last."""
    filled = (row for row in rows if row.fields and not row.fields[0].startswith(("#", *_BOUNDARIES)))
    for number, row in enumerate(islice(filled, 10)):
        names = [field.lower() for field in row.fields]
        ranks = [next((rank for rank, pattern in _RANKS.items() if pattern.fullmatch(name)), 1) for name in names]
        if _PREDICTED in ranks and not {_WORD, _GOLD}.isdisjoint(ranks):
            return row.line, sorted(range(len(names)), key=ranks.__getitem__)
        if not number and _HEADER_WORDS.issuperset(names[1 - least_columns :]):
            return row.line, list(range(len(names)))
    return None


def _is_comment(row: Row) -> bool:
    """`#` is a word, unless it starts a line such as `# sent_id = 1`."""
    return row.fields[0] == "#" and row.fields[2:3] == ("=",)


def conll_lines(*columns: Sequence[str | None]) -> str:
    """One sentence, with its closing blank line."""
    return "".join("\t".join(cell or NO_LABEL for cell in row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def export_predictions(store: Store, experiment: str, run: int = 0) -> Iterator[str]:
    """A run's sentences in the split's order, with the columns word, gold and predicted.

    Args:
        store: The database.
        experiment: An experiment's id, or the start of one.
        run: The run, from 0.
    """
    store.require()
    listed = store.run("reads/experiment_names", {})
    matching = [row for row in listed if row["experiment"].startswith(experiment)]
    if len(matching) != 1:
        problem = f"{len(matching)} experiments" if matching else "No experiment"
        known = "; ".join(f"{row['experiment']} ({row['model']}, {row['task']})" for row in (matching or listed)[:8])
        raise SettingsError(f"{problem} match{'' if matching else 'es'} {experiment!r}. The latest: {known or 'none'}.")
    (found,) = matching
    if found["task"] == ANSWER:
        raise SettingsError(
            f"Experiment {found['experiment']} has no tags, since it is on a question benchmark. For its results, run: "
            f"tagleak sql \"SELECT run, position, credit FROM predictions WHERE experiment = '{found['experiment']}'\""
        )
    if not 0 <= run < found["runs"]:
        raise SettingsError(f"Experiment {found['experiment']} has the runs 0 to {found['runs'] - 1}, not {run}.")
    if not found["complete"]:
        raise SettingsError(f"Experiment {found['experiment']} is not complete. Run its eval command again first.")
    rows = store.run("reads/run_predictions", {"experiment": found["experiment"], "run": run})
    return (conll_lines(row["words"], row["gold"], row["predicted"]) for row in rows)
