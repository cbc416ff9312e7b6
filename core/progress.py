"""A progress bar with speed and time left, on standard error and only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from functools import cache
from typing import Any

from rich.filesize import decimal


@contextmanager
def progress(description: str, total: float | None, unit: str) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn  # slow to import

    name, speed = (TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[speed]}"))
    columns = name, BarColumn(), TaskProgressColumn(), speed
    with Progress(*columns, console=_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, speed="")

        def advance(amount: float) -> None:
            bar.advance(task, amount)
            bar.update(task, speed=_speed(bar.tasks[0], unit))

        yield advance


@cache
def _console() -> Any:
    """One for all, so that a bar within another stands below it."""
    from rich.console import Console

    return Console(stderr=True)


def _speed(task: Any, unit: str) -> str:
    def amount(value: float) -> str:
        return decimal(int(value)) if unit == "bytes" else f"{value:,.0f} {unit}"

    parts = [amount(task.completed)]
    if task.speed:
        parts.append(f"{amount(task.speed)}/s")
    if task.time_remaining is not None:
        parts.append(f"{timedelta(seconds=task.time_remaining)} left")
    return ", ".join(parts)


def waiting_for(description: str) -> AbstractContextManager[object]:
    """Show a spinner during work that cannot be counted."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.text import Text

    return _console().status(Text(description))
