"""Which of a harness's tasks make one experiment, and how it weighs them."""

import logging
import re
from dataclasses import dataclass, field
from itertools import takewhile

from .credits import choose_metrics, warn_of_missing_items
from .logs import Group, Log, Result
from .placing import Placed

log = logging.getLogger(__name__)


@dataclass
class Run:
    """Tasks that make one experiment: those of one run and group, with the same metrics, on different items."""

    metrics: list[str]
    group: Group | None
    logs: list[Log] = field(default_factory=list)
    results: dict[int, Result] = field(default_factory=dict)
    subtasks: dict[int, str] = field(default_factory=dict)

    def takes(self, source: Log, metrics: list[str], group: Group | None, joined: dict[int, Result]) -> bool:
        first = self.logs[0]
        same = (first.run, first.model, self.metrics[0], self.group) == (source.run, source.model, metrics[0], group)
        return same and not _mostly_among(joined, set(self.results))

    def add(self, source: Log, joined: dict[int, Result]) -> None:
        if repeated := len(joined.keys() & self.results.keys()):
            log.warning("%d results of %s are left out: another task has the same items.", repeated, source.task)
        self.logs.append(source)
        self.results = joined | self.results
        self.subtasks = {position: result.subtask or source.task for position, result in joined.items()} | self.subtasks

    @property
    def averaged(self) -> list[str]:
        """The metrics that are a plain mean of subtasks, in the smallest group that has all of these tasks."""
        tasks = {source.task for source in self.logs}
        group = next((one for one in self.logs[0].groups if tasks <= one.tasks), None)
        if not group or len(set(self.subtasks.values())) < 2:
            return []
        return [name for name in self.metrics if name in group.averaged]

    @property
    def limited(self) -> bool:
        """Whether it is of a part of the benchmark, because of a limit or because some tasks' logs are missing."""
        absent = self.group.tasks - {source.task for source in self.logs} if self.group else ()
        return bool(absent) or any(source.limited for source in self.logs)

    @property
    def name(self) -> str:
        """What the tasks' names start with, such as mmlu."""
        parts = zip(*(re.findall(r"[\W_]*[^\W_]+", source.task) for source in self.logs), strict=False)
        return "".join(same[0] for same in takewhile(lambda part: len(set(part)) == 1, parts))


def gather_runs(placed: Placed, metric: str | None, filter: str | None) -> list[Run]:
    runs: list[Run] = []
    sound = {group for group in {one for source, _ in placed for one in source.groups} if _asks_once(group, placed)}
    for source, joined in placed:
        metrics = choose_metrics(source, metric, filter)
        warn_of_missing_items(source, metrics)
        group = next((one for one in reversed(source.groups) if one in sound), None)
        if not (run := next((run for run in runs if run.takes(source, metrics, group, joined)), None)):
            runs.append(run := Run(metrics, group))
        run.add(source, joined)
    return runs


def _asks_once(group: Group, placed: Placed) -> bool:
    """Whether a group's tasks have different items. One that asks a benchmark in two ways is not one experiment."""
    asked: dict[str, set[int]] = {}
    for source, joined in placed:
        if group in source.groups:
            if _mostly_among(joined, asked.setdefault(source.run, set())):
                return False
            asked[source.run] |= joined.keys()
    return True


def _mostly_among(joined: dict[int, Result], positions: set[int]) -> bool:
    return 2 * len(joined.keys() & positions) >= len(joined)
