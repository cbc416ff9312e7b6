"""Filling `leak_effect` for a model and the corpus that it was trained on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from ...core.db.corpora import get_corpus, warn_of_unsearched
from ...core.db.history import record_run
from ...core.db.store import Row, Store
from ...core.errors import SettingsError, TagleakError
from ...core.progress import progress
from ...core.sentences import ANSWER
from ...core.wording import counted
from .inputs import Covariate, baseline_covariate, read_counts, read_exposure, reference_covariate
from .levels import EXPOSED, effect_rows

log = logging.getLogger(__name__)

METHOD = 2  # raise it when the same data would give another gap or interval
_DECIDES_BASELINE = ("dataset", "task", "split", "demo_dataset", "mode", "model")


@dataclass(frozen=True)
class LevelEffect:
    """A row of the `leak_effect` view. The score of the level `unexposed` is the clean score."""

    experiment: str
    model: str
    dataset: str
    task: str
    split: str
    label_set: str
    k: int | None
    corpus: str
    level: str
    sentences: int
    documents: int
    score: float | None
    gap: float | None
    gap_low: float | None
    gap_high: float | None
    detectable: float | None
    covariate: str
    note: str | None
    metric: str | None = None
    subject: str | None = None  # with one, it is a row of `leak_effect_by_subject`


def measure_effect(
    store: Store, model: str, corpus: str, reference: str | None = None, by_subject: bool = False
) -> list[LevelEffect]:
    """Score each finished experiment of a model by exposure in a corpus, which the caller says it was trained on.

    Args:
        store: The database.
        model: A model that was evaluated, or whose results were imported.
        corpus: The name of a scanned corpus.
        reference: Another model, with results on the same sentences or items, that was not trained on the leak. They
            measure difficulty. Without it, tagging tasks use the per-word majority baseline.
        by_subject: Also give the rows of each subject of a question benchmark. They are stored either way.
    """
    store.require()
    get_corpus(store, corpus)
    stored = store.run("reads/effect_experiments", {"corpus": corpus, "method": METHOD})
    experiments = _finished(stored, model)
    references = _finished(stored, reference) if reference else []
    if references and references[0]["model"] == experiments[0]["model"]:
        raise SettingsError("A model cannot be its own reference. Name another, or leave out --reference.")

    warn_of_unsearched(store, corpus)
    exposure_of = cache(partial(read_exposure, store, corpus))
    baselines: dict[tuple[str, ...], Covariate] = {}
    with store.writer() as writer, progress("Measuring", total=len(experiments), unit="experiments") as advance:
        record_run(writer, "effect", {"model": model, "corpus": corpus, "reference": reference})
        for experiment in experiments:
            exposure = exposure_of(experiment["dataset"], experiment["task"], experiment["split"])
            counts = read_counts(store, experiment["experiment"], len(exposure.levels))
            tagged = counts.tagged
            if (exposed := np.isin(exposure.levels, EXPOSED)).any() and not exposed[tagged].any():
                log.warning(
                    "Experiment %s holds none of the %d that are exposed in its split. To measure their effect, %s.",
                    experiment["experiment"], exposed.sum(),
                    "evaluate the whole split" if experiment["mode"] == "imported" else "use eval --sample exposed",
                )  # fmt: skip
            if references:
                covariate = reference_covariate(store, experiment, tagged, references)
            else:
                key = tuple(experiment[name] for name in _DECIDES_BASELINE)
                covariate = baselines[key] = baselines.get(key) or baseline_covariate(store, experiment)
            if covariate.source != experiment["covariate_source"]:
                rows = effect_rows(counts, covariate.counts, exposure, items=experiment["task"] == ANSWER)
                shared = {"experiment": experiment["experiment"], "corpus": corpus, "stamp": exposure.stamp}
                shared |= {"covariate": covariate.name, "covariate_source": covariate.source, "method": METHOD}
                writer.put("leak_effects", {"leak_effects": [row | shared for row in rows]})
            advance(1)

    where = {"corpus": corpus, "experiments": [experiment["experiment"] for experiment in experiments]}
    effects = [LevelEffect(**row) for row in store.run("reads/effect_rows", where)]
    if len({effect.experiment for effect in effects}) < len(experiments):
        raise TagleakError(f"The scan of {corpus} changed while this ran. Run it again when the scan has ended.")
    _warn(effects)
    if by_subject:
        effects += [LevelEffect(**row) for row in store.run("reads/subject_effect_rows", where)]
    return effects


def _finished(stored: Sequence[Row], model: str) -> list[Row]:
    """A model's complete experiments. A local folder may be named by any path to it."""
    own = [row for row in stored if row["model"] == model.rstrip("/")]
    own = own or [row for row in stored if Path(row["model"]).resolve() == Path(model).resolve()]
    if not own:
        models = ", ".join(sorted({row["model"] for row in stored}))
        hint = (
            f"The models are: {models}." if models else "Make one with tagleak eval, or import one with tagleak score."
        )
        raise TagleakError(f"No experiment of the model {model!r}. {hint}")
    finished = [row for row in own if row["complete"]]
    if not finished:
        raise TagleakError(f"No experiment of {model} is finished. Run its tagleak eval command again.")
    if len(finished) < len(own):
        log.warning("Left out: %s of %s.", counted(len(own) - len(finished), "unfinished experiment"), model)
    return finished


def _warn(effects: Sequence[LevelEffect]) -> None:
    for dataset in sorted({effect.dataset for effect in effects if effect.level == "unchecked"}):
        log.warning(
            "Parts of %s are unchecked, and count in the clean score. Only a complete scan can clear them.", dataset
        )
    for dataset in sorted(
        {effect.dataset for effect in effects if effect.covariate == "none" and effect.gap is not None}
    ):
        log.warning(
            "No baseline applies on %s, so its gap is adjusted for length alone, and for subjects if it has any. "
            "Give --reference MODEL.",
            dataset,
        )
