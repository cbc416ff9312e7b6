"""Prediction files in conlleval's format: a word a line, with its gold and its predicted label last."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.db.store import Store
from ...core.errors import InputError, SettingsError
from ...core.files import read_text
from ...core.sentences import ANSWER

NO_LABEL = "_"
_BOUNDARIES = ("-DOCSTART-", "-X-")
_HEADER_WORDS = {"gold", "true", "label", "predicted", "prediction", "pred"}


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
    first = next(filter(None, sentences), None)
    if first and {field.lower() for field in first[0].fields[1 - least_columns :]} <= _HEADER_WORDS:
        del first[0]
    if not any(sentences):
        raise InputError(path, None, "holds no words.")
    return [sentence for sentence in sentences if sentence]


def _fields(line: str, by_tabs: bool) -> tuple[str, ...]:
    # Not str.split(), which would also cut a word at a no-break space.
    cells = line.split("\t") if by_tabs and "\t" in line.strip() else line.replace("\t", " ").split(" ")
    fields = tuple(cell.strip(" ") for cell in cells if cell.strip(" "))
    # A quote can be a word, but no label is quoted: then a spreadsheet has quoted every cell.
    if all(len(field) > 2 and field[0] == field[-1] == '"' for field in fields):
        return tuple(field[1:-1].replace('""', '"') for field in fields)
    return fields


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
