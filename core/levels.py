"""Which leaks count, for `clean` and for a `Matcher` alike: levels of exposure, and splits."""

import logging
from collections.abc import Collection, Sequence
from typing import Literal, get_args

from .arguments import several
from .errors import SettingsError
from .sentences import SPLITS

log = logging.getLogger(__name__)

Level = Literal["labelled", "annotated", "text", "similar", "too_short"]
LEVELS = get_args(Level)


def at_least(level: Level) -> list[str]:
    """A level and those that are stronger."""
    if level not in LEVELS:
        raise SettingsError(f"No level {level!r} to remove. The levels are {', '.join(LEVELS)}.")
    return list(LEVELS[: LEVELS.index(level) + 1])


def chosen_splits(splits: Sequence[str], dataset: str, present: Collection[str]) -> list[str]:
    """The splits whose leaks count. A benchmark that was published as one `train` split is tested on that."""
    if not (named := list(several(splits))):
        return [split for split in ("dev", "test") if split in present] or list(present)
    # A split that is misspelt, or that a dataset lacks, would remove nothing, and look like a clean one.
    if unknown := [split for split in named if split not in SPLITS]:
        raise SettingsError(f"No split {unknown[0]!r}. The splits are {', '.join(SPLITS)}.")
    if set(present).isdisjoint(named):
        log.warning(
            "%s has no %s split, so none of its leaks are removed. To remove them, add --split %s.",
            dataset, " or ".join(named), " --split ".join(present),
        )  # fmt: skip
    return named
