"""Every experiment's score, with whatever qualifies it."""

from ...core.db.store import Row, Store
from ...core.sentences import ANSWER
from ...core.wording import caveats
from ..blocks import Block, Heading, Section, Table, Text
from .experiment_tables import grouped
from .naming import TASK_NAMES, data_name, metric, prompt_name

_MOST_UNFOLDED = 4


def section(store: Store) -> Section | None:
    experiments, unfinished = store.run("reads/results_scores"), store.run("reads/results_unfinished")
    if not experiments and not unfinished:
        return None
    labels = {rows[0]["experiment"]: rows for rows in grouped(store.run("reads/results_labels"), "experiment")}
    blocks: list[Block] = [_unfinished(row) for row in unfinished]
    # Scores share a table only if they are of the same sentences.
    samples = grouped(experiments, "dataset", "task", "split", "sample_digest", "metric")
    if len(samples) > _MOST_UNFOLDED:
        blocks.append(Heading(f"A table for each of the {len(samples):,} samples", folded=True))
    for number, rows in enumerate(samples, 1):
        blocks += [_scores(number, rows), *_caveats(rows)]
        if rows[0]["task"] != ANSWER:
            blocks.append(_by_label(number, rows, labels))
    return Section("results", "All scores", blocks)


def _unfinished(row: Row) -> Text:
    text = (
        f"{prompt_name(row)} on {row['dataset']} ({TASK_NAMES[row['task']]}) has {row['tagged']:,} of "
        f"{row['sentences']:,} sentences, and so no score yet. Run its command again to go on."
    )
    return Text(text, "caution", lead="Unfinished.")


def _scores(number: int, rows: list[Row]) -> Table:
    columns = {
        "Model": [row["system"] for row in rows],
        "k": [row["k"] for row in rows],
        "Label set": [row["label_set"] if row["prompted"] else None for row in rows],
        "Mode": [row["mode"] for row in rows],
        "Variant": [row["variant"] or None for row in rows],
        metric(rows[0]): [row["mean"] for row in rows],
        "Standard error": [row["se"] for row in rows],
        "Precision": [row["precision"] for row in rows],
        "Recall": [row["recall"] for row in rows],
        "Up to the first format error": [row["before_error"] for row in rows],
        "Runs": [row["runs"] for row in rows],
        "Experiment": [row["experiment"][:8] for row in rows],
    }
    filled = {header: cells for header, cells in columns.items() if any(cell is not None for cell in cells)}
    caption = f"Mean over runs ({_sample_name(rows[0])})."
    return Table(f"scores-{number}", caption, list(filled), list(zip(*filled.values(), strict=True)))


def _caveats(rows: list[Row]) -> list[Text]:
    return [
        Text(" ".join(notes), "caution", lead=f"{prompt_name(row)} ({row['experiment'][:8]}):")
        for row in rows
        if (notes := caveats(row))
    ]


def _by_label(number: int, rows: list[Row], labels: dict[str, list[Row]]) -> Table:
    columns = ("label", "gold_count", "predicted_count", "precision", "recall", "f1")
    cells = [
        [prompt_name(row), row["experiment"][:8], *(label[column] for column in columns)]
        for row in rows
        for label in labels.get(row["experiment"], [])
    ]
    headers = ("Model", "Experiment", "Label", "Gold", "Predicted", "Precision", "Recall", "F1")
    caption = f"By label, with all runs pooled ({_sample_name(rows[0])})."
    return Table(f"label-scores-{number}", caption, headers, cells, folded=True)


def _sample_name(row: Row) -> str:
    return data_name({**row, "variant": None})
