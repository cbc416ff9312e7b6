"""Arguments as people write them in a notebook."""

from collections.abc import Iterable
from typing import Any

from .errors import SettingsError


def several(value: Any) -> tuple[Any, ...]:
    """One value or many, as a tuple. A string is one value, and is never read letter by letter."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def make_several(settings: object, *fields: str) -> None:
    """Apply `several` to some fields of a frozen dataclass, as it is made."""
    for name in fields:
        object.__setattr__(settings, name, several(getattr(settings, name)))


def require_at_least(least: int, **values: float | None) -> None:
    """Each value is named after its flag. None stands for one that was not given."""
    for name, value in values.items():
        if value is not None and not value >= least:  # NaN too
            flag = f"--{name.replace('_', '-')}" if len(name) > 1 else f"-{name}"
            raise SettingsError(f"{flag} must be at least {least}, not {value}.")
