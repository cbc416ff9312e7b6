"""What a leak did to the score: each level's score, the gap, and label priors."""

from __future__ import annotations

import shlex
from functools import partial
from typing import TYPE_CHECKING

from ...core.db.corpora import list_corpora
from ...core.db.store import Row, Store
from ...core.wording import ACROSS_SUBJECTS
from ..blocks import Block, Command, Heading, Plot, Section, Text
from ..figures import draw_intervals
from .experiment_tables import grouped, table
from .label_priors import label_priors
from .naming import adjusted_for, interval, prompt_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "What the leak did to the score"
METHOD = (
    "The clean score drops only the sentences or items that were found. The gap is the score on those, less what "
    "the others predict, with the adjustment that is named under the table. Its interval allows for sentences that "
    "share a document, and for items that share a passage. A true gap smaller than the detectable one could have gone "
    "unseen. This is observational: what leaked may differ in ways that the adjustment misses, and a leak that helps "
    "everywhere alike leaves no gap."
)


def effects(store: Store) -> list[Row]:
    """The clean scores. `within_subjects` says whether exposed items were compared with others of their subject."""
    subjects = grouped(store.run("reads/report_subjects"), "experiment", "corpus")
    several = {(rows[0]["experiment"], rows[0]["corpus"]) for rows in subjects if len(rows) > 1}
    rows = store.run("queries/clean-scores")
    within = [(row["experiment"], row["corpus"]) in several and ACROSS_SUBJECTS not in str(row["note"]) for row in rows]
    return [row | {"within_subjects": one} for row, one in zip(rows, within, strict=True)]


def section(store: Store) -> Section | None:
    rows = effects(store)
    if not rows:
        return _invitation(store)
    rows = list(map(_with_interval, rows))
    scores = {"Sentences": "sentences", "Exposed": "exposed", "Score": "score", "Clean score": "clean_score"}
    unknown = {"Too short to tell": "too_short", "Not checked": "unchecked", "Score without those": "not_found_score"}
    gaps = {"Gap": "gap", "95% interval": "interval", "Detectable": "detectable"}
    blocks: list[Block] = [Text(METHOD), table("clean-scores", "Clean scores and gaps", rows, scores | gaps)]
    if any(row["too_short"] or row["unchecked"] for row in rows):
        columns = {"Clean score": "clean_score"} | unknown
        blocks.append(table("clean-scores-unknown", "What is not known within each clean score", rows, columns))
    for group in grouped(rows, "model", "dataset", "corpus", "covariate", "within_subjects", "note"):
        row = group[0]
        adjusted = adjusted_for(row, f"the scores of {row['covariate']}")
        parts = ["" if row["gap"] is None else f"adjusted for {adjusted}", row["note"]]
        which = row["model"] if len(group) > 1 else prompt_name(row)
        blocks.append(Text(f"{which} on {row['dataset']}, {row['corpus']}: {'; '.join(filter(None, parts))}.", "note"))
    if drawn := [row for row in rows if row["interval"]]:
        caption = "The gap between what was found and the rest, with its 95% interval."
        blocks.append(Plot("gaps", caption, partial(_draw, drawn), (7.5, 1.0 + 0.4 * len(drawn))))
    return Section(
        "effect", TITLE, [*blocks, *_levels(store, rows, gaps), *_subjects(store, rows), *label_priors(store)]
    )


def _with_interval(row: Row) -> Row:
    return row | {"interval": interval(row["gap_low"], row["gap_high"])}


def _named(rows: list[Row], experiments: list[Row]) -> list[Row]:
    """The rows of these experiments, each with the names of its own."""
    names = {row["experiment"]: {"model": row["model"], "variant": row["variant"]} for row in experiments}
    return [_with_interval(row | names[row["experiment"]]) for row in rows if row["experiment"] in names]


def _levels(store: Store, experiments: list[Row], gaps: dict[str, str]) -> list[Block]:
    ids = list(dict.fromkeys(row["experiment"] for row in experiments))
    rows = [
        row
        for corpus in dict.fromkeys(row["corpus"] for row in experiments)
        for row in _named(store.run("reads/effect_rows", {"corpus": corpus, "experiments": ids}), experiments)
        if row["level"] not in ("exposed", "unexposed")
    ]
    columns = {"Level": "level", "Sentences": "sentences", "Documents": "documents", "Score": "score"} | gaps
    return [
        Heading("Scores by level"),
        table("scores-by-level", "The score at each level of exposure", rows, columns, len(rows) > 12),
    ]


def _subjects(store: Store, experiments: list[Row]) -> list[Block]:
    rows = _named(store.run("reads/report_subjects"), experiments)
    if not rows:
        return []
    columns = {"Subject": "subject", "Items": "items", "Exposed": "exposed", "Clean score": "clean_score"}
    columns |= {"Not known": "unknown", "Score without those": "not_found_score", "Exposed score": "exposed_score"}
    columns |= {"Gap": "gap", "95% interval": "interval"}
    note = "Among many subjects, one interval in twenty leaves out zero by chance."
    caption = "The clean score and the gap in each subject"
    return [Heading("Scores by subject"), table("scores-by-subject", caption, rows, columns, len(rows) > 12, note)]


def _invitation(store: Store) -> Section | None:
    headlines, corpora = store.run("reads/headline_experiments"), list_corpora(store)
    if not headlines or not corpora:
        return None
    text = (
        "No model is linked to a corpus, or the scans have changed since. Only you know what a model was trained on, "
        "so name the pair:"
    )
    corpus = corpora[0] if len(corpora) == 1 else "CORPUS"
    command = shlex.join(["tagleak", "effect", "--model", headlines[0]["model"], "--corpus", corpus])
    return Section("effect", TITLE, [Text(text), Command(command)])


def _draw(rows: list[Row], figure: Figure) -> None:
    names = [f"{prompt_name(row)}\n{row['dataset']} {row['task']} in {row['corpus']}" for row in rows]
    draw_intervals(figure.add_subplot(xlabel="Gap (points)"), names, rows, "gap")
