"""Naming experiments in captions and tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...core.db.store import Row, Store
from ...core.sentences import ANSWER
from ...core.wording import ACROSS_SUBJECTS, LEVEL_WORDS, counted, noun
from ..blocks import Table

TASK_NAMES = {"pos": "POS", "chunk": "chunking", "ner": "NER", ANSWER: "questions"}


def grouped(rows: Iterable[Row], *columns: str) -> list[list[Row]]:
    """Rows that agree in the columns, in the order of first appearance."""
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return list(groups.values())


def metric(row: Row) -> str:
    return {"pos": "Accuracy", ANSWER: row.get("metric", "Score")}.get(row["task"], "F1")


def measure(row: Row) -> str:
    """Such as "POS accuracy", or a harness's own name for its metric."""
    return {"pos": "POS accuracy", ANSWER: row["metric"]}.get(row["task"], f"{TASK_NAMES[row['task']]} F1")


def effects(store: Store) -> list[Row]:
    """The clean scores. `within_subjects` says whether exposed items were compared with others of their subject."""
    subjects = grouped(store.run("reads/report_subjects"), "experiment", "corpus")
    several = {(rows[0]["experiment"], rows[0]["corpus"]) for rows in subjects if len(rows) > 1}
    rows = store.run("queries/clean-scores")
    within = [(row["experiment"], row["corpus"]) in several and ACROSS_SUBJECTS not in str(row["note"]) for row in rows]
    return [row | {"within_subjects": one} for row, one in zip(rows, within, strict=True)]


def adjusted_for(effect: Row, difficulty: str) -> str:
    """What a gap is adjusted for. `difficulty` is how to name its covariate."""
    always = ["subject", "length"] if effect["within_subjects"] else ["length"]
    return f"{' and '.join(always)} alone" if effect["covariate"] == "none" else f"{', '.join(always)} and {difficulty}"


def data_name(row: Row) -> str:
    """Such as "GUM test, POS, 150 sentences, tags only"."""
    size = counted(row["sample_size"], noun(row["task"])) if "sample_size" in row else ""
    parts = (f"{row['dataset']} {row['split']}", TASK_NAMES[row["task"]], size, row.get("variant"))
    return ", ".join(filter(None, parts))


def prompt_settings(row: Row) -> list[str]:
    """Such as "k = 10" and "proxy labels". The original labels go without saying."""
    label_set = row.get("label_set", "original")
    settings = [] if row["k"] is None else [f"k = {row['k']}"]
    return settings if label_set == "original" else [*settings, f"{label_set} labels"]


def prompt_name(row: Row) -> str:
    """Such as "gpt2, k = 10, proxy labels"."""
    return ", ".join([row["model"], *prompt_settings(row)])


def interval(low: float | None, high: float | None) -> str | None:
    """An end near zero keeps its first digit, since its sign decides the verdict."""
    if low is None or high is None:
        return None
    return " to ".join(format(end, "+.1g" if 1e-4 <= abs(end) < 0.05 else "+.1f") for end in (low, high))


def table(
    id: str, caption: str, rows: Sequence[Row], columns: Mapping[str, str], folded: bool = False, note: str = ""
) -> Table:
    """`columns` maps headers to keys. What names the experiments comes first, or in the caption if it is shared.

    The note is part of the caption, so that it goes with the table into a paper.
    """
    context: dict[str, list[Any]] = {"Data": [data_name(row) for row in rows]}
    for header, key in (("Model", "model"), ("Corpus", "corpus"), ("Label set", "label_set"), ("k", "k")):
        if key in rows[0] and key not in columns.values():
            context[header] = [row[key] for row in rows]
    if all(row["task"] == ANSWER for row in rows):
        context.pop("Label set", None)
    shared = {header: values[0] for header, values in context.items() if len(set(values)) == 1}
    forms = {"Corpus": "corpus {}", "Label set": "{} labels", "k": "k = {}"}
    said = "; ".join(forms.get(header, "{}").format(value) for header, value in shared.items() if value is not None)
    cells = {header: values for header, values in context.items() if header not in shared}
    cells |= {header: [row[key] for row in rows] for header, key in columns.items()}
    formats = {"Difference": "+.2f", "Gap": "+.2f", "Level": LEVEL_WORDS}
    units = {f"{noun(row['task'])}s" for row in rows}
    titles = {"Sentences": " or ".join(sorted(units, reverse=True)).capitalize()}
    caption = f"{caption} ({said})." if said else f"{caption}."
    values = list(zip(*cells.values(), strict=True))
    return Table(id, f"{caption} {note}".strip(), list(cells), values, formats, folded, titles)
