"""What the name of a field says about it. The names themselves are in `names.toml`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any


@cache
def known() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("names.toml").read_text("utf-8"))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name in lower case and without marks. Of a nested field, it is the innermost name."""
    return re.sub(r"[\W_]", "", re.split(r"^outer/|\.(?=\w)", str(name))[-1].casefold())


@lru_cache(maxsize=1 << 14)
def rank(name: str, part: str) -> int | None:
    """How usual a name is for a part, from 0 for the most usual. None if it is no name of that part."""
    return next((n for n, pattern in enumerate(known()["names"][part]) if re.fullmatch(pattern, plain(name))), None)


def is_named(name: str, *parts: str) -> bool:
    return any(rank(name, part) is not None for part in parts)


def named(names: Iterable[str], part: str) -> list[str]:
    """The names that fit a part, the most usual first."""
    return sorted((name for name in names if is_named(name, part)), key=lambda name: rank(name, part) or 0)


def best_named(names: Iterable[str], part: str) -> list[str]:
    """The names that fit a part best."""
    fitting = named(names, part)
    return [name for name in fitting if rank(name, part) == rank(fitting[0], part)]


def is_question(name: str) -> bool:
    """Whether a name can hardly mean anything but a question, as `text` can."""
    return rank(name, "question") in (0, 1)


def choice_fields(names: Iterable[str]) -> tuple[str, ...]:
    """Fields such as A, B, C or option1, option2."""
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        stem, mark = plain(name)[:-1], plain(name)[-1:]
        if is_named(stem, "choice") and re.fullmatch("[a-j0-9]" if stem else "[a-j]", mark):
            groups.setdefault(stem, {})[mark] = name
    runs = (group for group in groups.values() if any({*start} <= group.keys() for start in ("ab", "12", "01")))
    return next((tuple(name for _, name in sorted(group.items())) for group in runs), ())


def names_an_item(names: Iterable[str]) -> bool:
    """Whether these are the fields of a question with choices or an answer."""
    names = list(names)
    beside = choice_fields(names) or any(is_named(name, "answer", "choices", "solution") for name in names)
    return bool(beside) and any(map(is_question, names))
