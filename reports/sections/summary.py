"""For each model and dataset: can the score be trusted?"""

from ...core.db.store import Row, Store
from ...core.sentences import ANSWER
from ...core.wording import counted, noun
from ..blocks import Block, Section, Table, Text
from .coverage import corpora, passed_over
from .effect import effects
from .experiment_tables import grouped
from .naming import TASK_NAMES, adjusted_for, interval, measure, prompt_settings
from .paper_sentence import paper_sentence
from .probe_findings import probe_findings

UNKNOWN_COLUMNS = (
    "The clean score includes what is too short to tell or not checked: the last two columns count those, and give the "
    "clean score without them."
)
_EFFECT = ("corpus", "clean_score", "exposed", "exposed_share", "not_found_score", "gap", "gap_low", "gap_high")


def headline_scores(store: Store) -> list[Row]:
    """A row for each model's headline experiment and each corpus that it is linked to; with no corpus if none is."""
    linked = {rows[0]["experiment"]: rows for rows in grouped(effects(store), "experiment")}
    return [
        {key: headline[key] for key in ("dataset", "split", "task", "experiment")}
        | {"model": headline["system"], "score": headline["mean"], "evaluated": headline["sample_size"]}
        | {"measure": measure(headline), "setting": _setting(headline), "headline": headline, "effect": effect}
        | {key: effect.get(key) for key in _EFFECT}
        | {"clean_score_unknown": effect["too_short"] + effect["unchecked"] if effect else None}
        for headline in store.run("reads/headline_experiments")
        for effect in linked.get(headline["experiment"], [{}])
    ]


def section(store: Store) -> Section | None:
    scores = headline_scores(store)
    if not scores:
        return None
    blocks: list[Block] = [_table(scores)]
    findings, read = probe_findings(store), corpora(store)
    splits = {(row["corpus"], row["dataset"], row["split"], row["task"]): row for row in store.run("reads/verdicts")}
    for model in dict.fromkeys(row["headline"]["model"] for row in scores):
        for row in scores:
            if row["effect"] and row["headline"]["model"] == model:
                split = splits[row["corpus"], row["dataset"], row["split"], row["task"]]
                facts = row["headline"], row["effect"], split, read[row["corpus"]]
                blocks += [_verdict(*facts), Text(paper_sentence(*facts), "quote")]
        if model in findings:
            blocks.append(Text(findings[model], lead=f"Probes of {model}."))
    if unlinked := dict.fromkeys(row["model"] for row in scores if not row["effect"]):
        text = (
            f"No clean score yet for {', '.join(unlinked)}. Scan the corpus that a model was trained on, then run: "
            "tagleak effect --model MODEL --corpus NAME"
        )
        blocks.append(Text(text, "note"))
    return Section("summary", "Can the score be trusted?", blocks)


def _setting(headline: Row) -> str:
    parts = (
        "" if headline["task"] == ANSWER else measure(headline),  # an imported variant names its metric
        counted(headline["sample_size"], noun(headline["task"])),
        *prompt_settings(headline),
        headline["variant"],
    )
    return ", ".join(filter(None, parts))


def _table(scores: list[Row]) -> Table:
    rows = [
        [
            row["model"],
            f"{row['dataset']} {row['split']}, {row['setting']}",
            *(row[key] for key in ("corpus", "score", "clean_score")),
            row["exposed_share"] / 100 if row["effect"] else None,
            row["gap"],
            interval(row["gap_low"], row["gap_high"]),
            row["clean_score_unknown"],
            row["not_found_score"],
        ]
        for row in scores
    ]
    columns = ["Model", "Data", "Corpus", "Score", "Clean score", "Exposed", "Gap", "95% interval"]
    columns += ["Not known", "Score without those"]
    formats = dict.fromkeys(("Score", "Clean score", columns[-1]), ".1f") | {"Exposed": "%", "Gap": "+.1f"}
    caption = "Each model's plainest and largest experiment on each dataset."
    if not any(row["clean_score_unknown"] for row in scores):
        return Table("summary", caption, columns[:-2], [row[:-2] for row in rows], formats)
    return Table("summary", f"{caption} {UNKNOWN_COLUMNS}", columns, rows, formats)


def _verdict(headline: Row, effect: Row, split: Row, corpus: Row) -> Text:
    what = headline["metric"] if headline["task"] == ANSWER else TASK_NAMES[headline["task"]]
    lead = f"{headline['system']} on {headline['dataset']}, {what}, in the corpus {effect['corpus']}:"
    unit = noun(headline["task"])
    if not effect["exposed"]:
        if split["found"]:
            phrase = counted(split["found"], f"exposed {unit}")
            advice = "score the whole split" if headline["mode"] == "imported" else "evaluate with --sample exposed"
            text = f"the sample holds none of the split's {phrase}. To measure their effect, {advice}."
            where = {key: split[key] for key in ("corpus", "dataset", "split", "task")}
            return Text(text, "caution", lead, {phrase: where})
        if effect["unchecked"] or not effect["not_found"]:
            return Text("no leak was found, but the search is not complete.", "caution", lead)
        if corpus["unread_fields"]:
            return Text(f"no leak was found, but {passed_over(corpus)}.", "caution", lead)
        return Text(f"no {unit} of the split was found.", "clear", lead)
    if effect["gap_low"] is None:
        return Text(f"the sample leaked, and the effect cannot be judged ({effect['note']}).", "caution", lead)
    care = f" Take care, {effect['note']}." if effect["note"] else ""
    others = f"the others, adjusted for {adjusted_for(effect, 'difficulty')}"
    if effect["gap_low"] > 0:
        return Text(f"exposed {unit}s score higher than {others}.{care}", "alarm", lead)
    if effect["gap_high"] < 0:
        return Text(f"exposed {unit}s score lower than {others}.{care}", "caution", lead)
    return Text(
        f"the sample leaked. No gap shows, but one under {effect['detectable']:.1f} points could be missed.{care}",
        "caution",
        lead,
    )
