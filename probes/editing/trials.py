"""Trials: one probe on a suite's prompts at one threshold. Intervention and injection both run and store them here."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import lru_cache

from ...core.arguments import make_several, several
from ...core.db.history import record_run
from ...core.db.store import Row, Store
from ...core.errors import SettingsError, TagleakError
from ...core.identity import digest
from ...core.progress import progress
from ...models.loading import KIND_NAMES
from ..model.probed_model import ProbedModel
from ..suites.suite import Part, Suite, builtin_suites, load_suite
from ..suites.templates import Prompt, Purpose
from ..training.selection import StoredProbe
from .editor import Editor, Response
from .outcomes import OUTCOME, Task, task_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Descent:
    """How far to edit, and on how many of a suite's prompts. `batch_size` changes speed and memory only."""

    thresholds: tuple[float, ...] = (0.3, 0.2, 0.1, 0.05)
    max_steps: int = 1000
    limit: int | None = None
    batch_size: int = 128

    def __post_init__(self) -> None:
        make_several(self, "thresholds")
        if not self.thresholds or not all(0 < threshold < math.inf for threshold in self.thresholds):
            raise SettingsError("A --threshold is a probe loss above 0, such as 0.05.")
        if min(self.max_steps, self.batch_size, 1 if self.limit is None else self.limit) < 1:
            raise SettingsError("--max-steps, --limit and --batch-size must be at least 1.")


def suitable_suites(probed: ProbedModel, purpose: Purpose, names: Sequence[str]) -> list[Suite]:
    """The named suites, or with no names all the built-in ones that suit the model and the command."""
    suites = [load_suite(name) for name in dict.fromkeys(several(names))]
    wrong = [suite for suite in suites if (suite.model, suite.purpose) != (probed.kind, purpose)]
    if suites and not wrong:
        return suites
    fitting = [s for s in map(load_suite, builtin_suites()) if (s.model, s.purpose) == (probed.kind, purpose)]
    is_a = f"{probed.name} is {KIND_NAMES[probed.kind]}"
    if not fitting:
        raise SettingsError(f"Injection needs a question-answering or NLI model, and {is_a}. Use probe intervene.")
    if not wrong:
        return fitting
    if wrong[0].model == probed.kind:
        raise SettingsError(f"The suite {wrong[0].name} is for another command. Use tagleak probe {wrong[0].purpose}.")
    raise SettingsError(
        f"The suite {wrong[0].name} is for {KIND_NAMES[wrong[0].model]}, and {is_a}. "
        f"Use --suite {' or '.join(suite.name for suite in fitting)}."
    )


def run_trials(
    store: Store, probed: ProbedModel, suite: Suite, part: Part, probes: Sequence[StoredProbe], descent: Descent
) -> list[str]:
    """Run the trials that the store lacks, committing after each probe. Returns the ids of all of them."""
    asked = suite.prompts(part, descent.limit)
    shared = {"suite_digest": suite.digest, "part": part, "max_steps": descent.max_steps, "prompts": len(asked)}
    trials = {probe: [_trial(probe, t, shared) for t in sorted(set(descent.thresholds))] for probe in probes}
    stored = {row["trial"] for row in store.run("reads/probe_trials", {"suite_digest": suite.digest})}
    missing = {probe: todo for probe in probes if (todo := [t for t in trials[probe] if t["trial"] not in stored])}
    log.info("%s, %d %s prompts: %d of %d probes to run.", suite.name, len(asked), part, len(missing), len(probes))
    with store.writer() as writer:
        if missing:
            task = task_of(probed)
            prompts = _fitting(probed, task, suite, asked)
            settings = asdict(probed.identity) | asdict(descent) | {"suite": suite.name, "part": part}
            record_run(writer, f"probe {suite.purpose}", settings)
        used = {"suite_digest": suite.digest, "suite": suite.name, "reconstruction": suite.reconstruction}
        writer.put("probe_suite", {"suites": [used | {"used_at": datetime.now(UTC).replace(tzinfo=None)}]})

        @lru_cache(maxsize=1)  # if the prompts fit in one batch, all the probes of a layer share its editor
        def editor(layer: int, start: int) -> Editor:
            return Editor(probed.runtime, task, layer, list(prompts.values())[start : start + descent.batch_size])

        with progress(f"Editing {suite.name}", total=len(missing) * len(asked), unit="prompts") as advance:
            for probe, todo in missing.items():
                network, thresholds = probe.load(store).to(probed.runtime.device), [t["threshold"] for t in todo]
                control_seed = probe.seed if suite.purpose == "intervene" else None
                responses: list[Response] = []
                for start in range(0, len(prompts), descent.batch_size):
                    responses += editor(probe.layer, start).respond(
                        network, thresholds, descent.max_steps, control_seed
                    )
                    advance(len(responses) - start)
                script = "probe_outcomes" if suite.purpose == "intervene" else "probe_answers"
                writer.put(script, {"trials": todo, "results": list(_rows(suite.purpose, prompts, responses, todo))})
    return [trial["trial"] for probe in probes for trial in trials[probe]]


def warn_of_unreached(rows: Sequence[Row]) -> None:
    if short := sum(row["converged"] < 1 for row in rows):
        log.warning(
            "In %d of %d rows some prompts did not reach the threshold or were too long, and are left out: "
            "see `converged`. A higher --max-steps may bring them in.",
            short,
            len(rows),
        )


def _trial(probe: StoredProbe, threshold: float, shared: Row) -> Row:
    trial = {"probe": probe.probe, "threshold": float(threshold), **shared}
    return {"trial": digest(trial), **trial}


def _fitting(probed: ProbedModel, task: Task, suite: Suite, prompts: dict[int, Prompt]) -> dict[int, Prompt]:
    limit = probed.runtime.max_tokens
    fitting = {position: prompt for position, prompt in prompts.items() if len(task.encode(prompt).input_ids) <= limit}
    too_long = f"longer than the {limit} tokens that {probed.name} reads"
    if not fitting:
        raise TagleakError(f"Every prompt of {suite.name} is {too_long}. Shorten its templates.")
    if len(fitting) < len(prompts):
        log.warning(
            "Left out %d of %d prompts of %s: %s.", len(prompts) - len(fitting), len(prompts), suite.name, too_long
        )
    return fitting


def _rows(
    purpose: Purpose, prompts: dict[int, Prompt], responses: Sequence[Response], trials: Sequence[Row]
) -> Iterator[Row]:
    for (position, prompt), response in zip(prompts.items(), responses, strict=True):
        for index, trial in enumerate(trials):
            key = {"trial": trial["trial"], "position": position, "prompt": prompt.text}
            measured = [_outcomes(response, index)] if purpose == "intervene" else _answers(response, index)
            yield from (key | row for row in measured)


def _outcomes(response: Response, threshold: int) -> Row:
    measured = [series[threshold] for series in (*response.edited, *response.control)]
    values = [None if measures is None else measures[OUTCOME] for measures in measured]
    columns = dict(zip(("edited_a", "edited_b", "control_a", "control_b"), values, strict=True))
    return {"unedited": response.unedited[OUTCOME], **columns}


def _answers(response: Response, threshold: int) -> list[Row]:
    edited = response.edited[0][threshold] or {}
    return [
        {"metric": name, "unedited": score, "edited": edited.get(name)} for name, score in response.unedited.items()
    ]
