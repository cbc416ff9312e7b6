"""What a model was trained on: some corpora, and for a checkpoint only the start of one."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.arguments import require_at_least
from ...core.db.store import Row, Store
from ...core.errors import SettingsError

log = logging.getLogger(__name__)

# As Pythia and OLMo name their revisions. A name such as stage2-step1000 or checkpoint-500 counts another run's steps.
_STEP = re.compile(r"step(\d{1,15})(?:-tokens\w+)?")


@dataclass(frozen=True)
class Training:
    corpora: tuple[str, ...]
    step: int | None = None
    step_corpus: str | None = None

    def last_step(self, corpus: str) -> int | None:
        """None where the model saw all of the corpus."""
        return self.step if corpus == self.step_corpus else None


def training_of(
    store: Store, corpora: Sequence[str], experiments: Sequence[Row], step: int | None, step_corpus: str | None
) -> list[Training]:
    """For each experiment. Where a step cannot be placed, every copy counts: that errs on the side of the leak."""
    require_at_least(0, step=step)
    ordered = sorted({row["corpus"] for row in store.run("reads/corpora_with_steps")} & set(corpora))
    if step_corpus is not None and step_corpus not in corpora:
        raise SettingsError(f"--step-corpus must be one of the corpora: {', '.join(corpora)}.")
    candidates = [name for name in ordered if step_corpus in (None, name)]
    named = [_step_of(experiment["checkpoint"]) for experiment in experiments]
    if step is not None and (others := sorted({one for one in named if one is not None} - {step})):
        raise SettingsError(f"This model has results of step {others[0]}, not only of {step}. Leave out --step.")
    steps = named if step is None else [step] * len(experiments)
    if len(candidates) == 1:
        return [Training(tuple(corpora), one, None if one is None else candidates[0]) for one in steps]
    ambiguous = f"Give --step-corpus. These corpora have training steps: {', '.join(candidates)}."
    if step is not None:
        raise SettingsError(
            ambiguous if candidates else "--step needs a corpus that was scanned with --tokens-per-step."
        )
    if candidates and any(one is not None for one in named):
        log.warning("Copies that come after the checkpoint's step count too. %s", ambiguous)
    return [Training(tuple(corpora))] * len(experiments)


def _step_of(checkpoint: str | None) -> int | None:
    match = _STEP.fullmatch(checkpoint or "")
    return int(match[1]) if match else None
