"""The dropout-probe paper's claims, each with its figure, interval, size and verdict.

    python -m benchmarks.probe_paper PATH/UD_English-EWT [--db paper.duckdb] [--only qa]

Stop it at any time: the same command goes on from the stored probes and trials. A claim is a range, and it
agrees if its interval lies inside that range.
"""

import argparse
import logging
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import stats

from tagleak.core import Store
from tagleak.probes import Descent, Selection, Sweep, inject, intervene, measure_redundancy, train_probes

RATE, THRESHOLD = 0.5, 0.1  # claims are judged at this dropout rate and threshold
SEEDS, SENTENCES, PROMPTS, MAX_STEPS = (0, 1, 2), 1500, 100, 2000
POSITIVE = (0, math.inf)
LITTLE, UNCHANGED = (-0.02, 0.02), (-2, 2)  # a probability; a score from 0 to 100

# Each prompt's effect, or its gain from injection, for each probe.
VALUES = """
    SELECT suite, metric, layer, dropout, seed, position, value
    FROM (
        SELECT trial, position, 'effect' AS metric, effect AS value FROM private.sentence_effects
        UNION ALL SELECT trial, position, metric, edited - unedited FROM private.probe_answers
    )
    JOIN private.described_trials USING (trial)
    WHERE shown AND part = 'test' AND setup = ? AND threshold = ?
"""


@dataclass(frozen=True)
class Study:
    model: str
    layers: tuple[int, ...]
    dropouts: tuple[float, ...] = (0, RATE)
    injection: bool = True


STUDIES = {  # the main claim's model comes first
    "qa": Study("distilbert/distilbert-base-cased-distilled-squad", (2, 3, 4), (0, 0.1, 0.3, RATE, 0.7)),
    "masked": Study("google-bert/bert-base-uncased", (4, 6, 8), injection=False),
    "nli": Study("facebook/bart-large-mnli", (4,)),
}
STANDARD, DROPOUT = {"dropout": 0}, {"dropout": RATE}
CLAIMS = {  # the words, the metric, the claimed range, the probes that it is about, and those that they are set against
    "qa": [
        ("QA: dropout probes find more than standard probes", "effect", POSITIVE, DROPOUT, STANDARD),
        ("QA: dropout probes find an effect", "effect", POSITIVE, DROPOUT, None),
        ("QA: standard probes find little or none", "effect", LITTLE, STANDARD, None),
        ("QA: layer 2 responds more than layer 4", "effect", POSITIVE, DROPOUT | {"layer": 2}, DROPOUT | {"layer": 4}),
        ("QA: injection through dropout probes helps (F1)", "f1", POSITIVE, DROPOUT, None),
        ("QA: it helps more than through standard probes (F1)", "f1", POSITIVE, DROPOUT, STANDARD),
    ],
    "masked": [
        ("BERT: standard probes find an effect", "effect", POSITIVE, STANDARD, None),
        ("BERT: dropout probes find an effect", "effect", POSITIVE, DROPOUT, None),
        (
            "BERT: layer 4 responds more than layer 8",
            "effect",
            POSITIVE,
            DROPOUT | {"layer": 4},
            DROPOUT | {"layer": 8},
        ),
    ],
    "nli": [
        ("NLI: dropout probes find little or none", "effect", LITTLE, DROPOUT, None),
        ("NLI: injection changes nothing (accuracy)", "accuracy", UNCHANGED, DROPOUT, None),
    ],
}


def run(store, treebank, study):
    """Do whatever the store lacks of a study, and return its probes' dev scores."""
    grid = {"network": "linear", "layers": study.layers, "dropouts": study.dropouts, "seeds": SEEDS}
    sweep, selection = Sweep(**grid, limit=SENTENCES, eval_limit=200, baseline=False), Selection(**grid)
    scores = train_probes(store, study.model, treebank, sweep)
    intervene(store, study.model, (), selection, Descent(THRESHOLD, MAX_STEPS, PROMPTS))
    if study.injection:
        inject(store, study.model, (), selection, Descent(THRESHOLD, MAX_STEPS, PROMPTS), validation_limit=24)
    return [row for row in scores if row["split"] == "dev"]


def estimate(rows, added, subtracted):
    """The mean of the rows like `added`, less that of those like `subtracted`, with its margin and its prompts.

    The margin is that of the view `probe_dropout_differences`: it covers the draws of both prompts and seeds.
    """
    prompts = sorted({row["position"] for row in rows})

    def means(like):  # [prompts, seeds]; not a number where an edit did not reach the threshold
        cells = defaultdict(list)
        for row in rows:
            if like.items() <= row.items():
                cells[row["position"], row["seed"]].append(math.nan if row["value"] is None else row["value"])
        return np.array([[np.mean(cells[prompt, seed]) for seed in SEEDS] for prompt in prompts])

    values = means(added) - (means(subtracted) if subtracted else 0)
    values = values[~np.isnan(values).any(1)]
    margins = [stats.sem(part) * stats.t.ppf(0.975, len(part) - 1) for part in (values.mean(0), values.mean(1))]
    return values.mean(), math.hypot(*margins), len(values)


def judged(claim, suite, claimed, figure, margin, size):
    low, high = figure - margin, figure + margin
    outside = "disagrees" if high < claimed[0] or claimed[1] < low else "cannot tell"
    verdict = "agrees" if claimed[0] < low and high < claimed[1] else outside
    return [claim, suite, *(f"{value:+.3f}" for value in (figure, low, high)), size, verdict]


def claim_rows(store, name, setup):
    values = store.query(VALUES, [setup, THRESHOLD])
    for claim, metric, claimed, added, subtracted in CLAIMS[name]:
        for suite in sorted({row["suite"] for row in values if row["metric"] == metric}):
            rows = [row for row in values if (row["suite"], row["metric"]) == (suite, metric)]
            yield judged(claim, f"`{suite}`", claimed, *estimate(rows, added, subtracted))
            claim = ""


def size_row(study, scores):
    epochs = [row["epochs"] for row in scores]
    uuas = [np.mean([row["uuas"] for row in scores if row["dropout"] == rate]) for rate in (0, RATE)]
    grid = [", ".join(map(str, values)) for values in (study.layers, study.dropouts)]
    return [f"`{study.model}`", *grid, len(scores), max(epochs), *(f"{score:.1f}" for score in uuas)]


def print_table(headings, rows):
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (headings, *rows)]
    print(lines[0], "|---" * len(headings) + "|", *lines[1:], "", sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebank")
    parser.add_argument("--db", default="probe-paper.duckdb")
    parser.add_argument("--only", choices=STUDIES)
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("tagleak").setLevel(logging.INFO)
    store, claims, sizes = Store(options.db), [], []
    for name in [options.only] if options.only else STUDIES:
        study = STUDIES[name]
        scores = run(store, options.treebank, study)
        claims += claim_rows(store, name, scores[0]["setup"])
        sizes.append(size_row(study, scores))
        if name == "masked":
            (row,) = measure_redundancy(store, study.model, options.treebank, layers=[4], limit=SENTENCES)
            excess = row["excess"], row["excess_high"] - row["excess"], row["sentences"]
            claims.append(judged("BERT's layer 4 holds word depth twice (nats)", "EWT", POSITIVE, *excess))
    print_table(["Claim", "Suite", "Figure", "Low", "High", "Size", "Verdict"], claims)
    print_table(["Model", "Layers", "Dropout rates", "Probes", "Most epochs", "UUAS at 0", f"UUAS at {RATE}"], sizes)


if __name__ == "__main__":
    main()
