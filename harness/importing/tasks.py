"""Adding benchmarks by their names in lm-evaluation-harness, which fetches them. There is no catalogue here."""

import json
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ...core.arguments import several
from ...core.datasets import Dataset
from ...core.db.store import Store
from ...core.errors import SettingsError, TagleakError, needs_extra
from ...core.nested import strings
from ...core.progress import waiting_for
from .adding import add_benchmarks
from .logs import Group, Log, Result
from .logs.lm_eval_hints import hint_of

ORIGIN = "lm-evaluation-harness"


def add_from_tasks(
    store: Store,
    tasks: Iterable[str],
    include_paths: Iterable[str | Path] = (),
    name: str | None = None,
    split: str | None = None,
) -> list[Dataset]:
    """Add the items that lm-evaluation-harness would evaluate, as `add_from_results` would from its logs.

    It needs the `tasks` extra. A task that cannot be loaded does not stop the others, and is raised at the end.

    Args:
        store: The database.
        tasks: Names of tasks, groups or tags, patterns such as `arc_*`, or paths of task files.
        include_paths: Folders of your own task files. Like lm-evaluation-harness, this runs the code that they name.
        name: The dataset's name, if there is one benchmark. By default it is that of the task or group.
        split: The split to put the items in. By default, what would be evaluated is the test split.
    """
    asked = [one.strip() for given in several(tasks) for one in str(given).split(",") if one.strip()]
    folders = [str(folder) for folder in several(include_paths)]
    if absent := [folder for folder in folders if not Path(folder).is_dir()]:
        raise SettingsError(f"{absent[0]} is no folder. Give --include-path the folder of your task files.")
    with waiting_for("Listing the tasks"):
        manager = _manager(asked, folders)
    logs: dict[str, Log] = {}
    faults = []
    for one in dict.fromkeys(match for pattern in asked for match in _matches(manager, pattern)):
        try:
            logs |= {f"{source.benchmark} {source.task}": source for source in _load(manager, one)}
        except Exception as error:  # a task runs code of its own, and downloads
            faults.append(TagleakError(f"{ORIGIN} could not load {one} ({type(error).__name__}: {error})."))
    return add_benchmarks(store, logs.values(), ORIGIN, name, split, faults)


def _manager(names: Sequence[str], folders: list[str]) -> Any:
    """Listing the harness's own thousands of tasks is slow, so it is left out where the folders have all."""
    with needs_extra("tasks"):
        from lm_eval.tasks import TaskManager

    own = TaskManager(include_path=folders, include_defaults=False)
    members = strings([(own.task_index[group].cfg or {}).get("task") for group in own.all_groups])
    is_enough = {*names, *members} <= {*own.all_subtasks, *own.all_groups}
    return own if is_enough else TaskManager(include_path=folders)


def _matches(manager: Any, pattern: str) -> list[str]:
    if names := manager.match_tasks([pattern]) or ([pattern] if Path(pattern).is_file() else []):
        return names
    alike = get_close_matches(pattern, manager.all_tasks)
    advice = f"Did you mean {' or '.join(alike)}?" if alike else "For a task of your own, give --include-path."
    raise SettingsError(f"lm-evaluation-harness has no task, group or tag {pattern!r}. {advice}")


def _load(manager: Any, name: str) -> Iterator[Log]:
    """Each task as the log of a run with no scores."""
    loaded = manager.load([name])
    groups = [
        Group(group.name, frozenset(task.task_name for task in group.get_all_tasks()), frozenset())
        for group in loaded["groups"].values()
        if group.has_aggregation
    ]
    groups.sort(key=lambda group: len(group.tasks))
    for task_name, task in loaded["tasks"].items():
        results = [_result(task, str(row), doc) for row, doc in enumerate(task.eval_docs)]
        own = tuple(group for group in groups if task_name in group.tasks)
        yield Log(Path(task_name), "lm-eval", task_name, ORIGIN, None, results, [], {}, groups=own)


def _result(task: Any, name: str, doc: dict[str, Any]) -> Result:
    choices = task.doc_to_choice(doc) if task.OUTPUT_TYPE == "multiple_choice" else ()
    hint = hint_of(task.doc_to_text(doc), choices, task.doc_to_target(doc))
    record = json.loads(json.dumps(doc, default=str))  # as a log has it
    return Result(name, fields=list(strings(record)), record=record, hint=hint)
