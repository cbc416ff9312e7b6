"""How each value of a record is written in its document."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from ..nested import strings
from .fields import in_spoken_order, meaning
from .token_ids import FEWEST_IDS, are_ids, names_token_ids
from .values import json_in

_ESCAPED_IN_JSON = re.compile(r'["\\\x00-\x1f]')
_LONGEST_NAME = 200  # of those that are repeated for each value within them
_SPEAKERS = ("role", "from", "speaker")


class Part(NamedTuple):
    field: str  # as in `messages.1.content`
    text: str
    kind: Literal["main", "other", "token ids"]


def is_prose(text: str) -> bool:
    """Whether a string is more than a word or an identifier. Chinese, Japanese and Thai have no spaces."""
    return " " in text or "\n" in text or (len(text) > 10 and not text.isascii())


def exchange_parts(field: str, record: dict[str, Any], is_turn: bool = False) -> Iterator[Part]:
    """An object's texts in the order in which they are spoken.

    In a turn, only what is said is main text: names and flags beside it would part a reply from its question.
    """
    for name in in_spoken_order(tuple(record)):
        inner, value, kind = _within(field, name), record[name], meaning(name)
        if is_turn and name in (*_SPEAKERS, "type") and isinstance(value, str) and not is_prose(value):
            continue
        if kind.is_metadata or (is_turn and not (kind.is_prose or kind.is_answer or _has_prose(value))):
            yield from other_parts(inner, name, value)
        elif is_prose(name):  # the key may be a question
            yield from (_as(part, "main") for part in other_parts(inner, name, value))
        else:
            yield from main_parts(inner, "content" if is_turn and name == "value" else name, value)


def main_parts(field: str, name: str, value: Any, is_given: bool = False) -> Iterator[Part]:
    """Running text stands alone. An answer, and whatever is not running text, stands behind its field's name."""
    kind = meaning(name)
    if isinstance(value, str):
        if name != "content" and (kind.marks_exchange or kind.holds_turns) and _are_turns(turns := json_in(value)):
            yield from main_parts(field, name, turns)
        elif kind.is_prose or (not kind.is_answer and (is_given or is_prose(value))):
            if value.strip():
                yield Part(field, value, "main")
                yield from _escaped_in(field, name, value)
        elif value.strip():
            yield Part(field, f"{name}:\n{value}" if is_prose(value) else f"{name}: {value}", "main")
            yield from _escaped_in(field, name, value)
    elif are_ids(value) and (names_token_ids(name) or (is_given and not kind.may_be_answer and not kind.is_prose)):
        yield Part(field, "", "token ids") if len(value) >= FEWEST_IDS else Part(field, _spelled(name, value), "other")
    elif isinstance(value, list | dict) and value:
        yield from _nested_parts(field, name, value)
    elif value not in (None, [], {}) and (kind.is_answer or kind.is_prose or is_given):
        yield Part(field, _spelled(name, value), "main")
    else:
        yield from other_parts(field, name, value)


def _nested_parts(field: str, name: str, value: list[Any] | dict[str, Any]) -> Iterator[Part]:
    kind = meaning(name)
    items: list[tuple[str, Any]]
    items = [(field, value)] if isinstance(value, dict) else [(_within(field, n), one) for n, one in enumerate(value)]
    if kind.holds_turns or _are_turns(value):
        heading = f"{name}:\n" if kind.is_answer else ""
        for inner, turn in items:
            is_object = isinstance(turn, dict)
            for part in exchange_parts(inner, turn, is_turn=True) if is_object else main_parts(inner, "content", turn):
                if heading and part.kind == "main":
                    part, heading = part._replace(text=heading + part.text), ""
                yield part
    elif isinstance(value, dict) and not kind.is_answer and any(meaning(key).marks_exchange for key in value):
        yield from exchange_parts(field, value)
    elif not kind.is_answer and all(isinstance(one, str) for _, one in items) and any(" " in one for one in value):
        for inner, text in items:
            yield Part(inner, text, "main")
            yield from _escaped_in(inner, name, text)
    else:
        yield Part(field, _spelled(name, value), "main")
        yield from _escaped(field, name, value)


def other_parts(field: str, name: str, value: Any) -> Iterator[Part]:
    """What stands beside the main text: each string behind its name, and any other value that may be an answer.

    The scanner's fast readers write a string in the same way, and leave all the other cases to this function.
    """
    if isinstance(value, str) and value:
        yield Part(field, _named(name, value), "other")
        yield from _escaped_in(field, name, value)
        return
    is_wanted = meaning(name).may_be_answer and value not in (None, "", [], {})
    if is_prose(name) and (isinstance(value, list | dict) or value in (None, "")):
        yield Part(field, f"{name}:", "other")
    if isinstance(value, dict) and not is_wanted:
        for key, inner in value.items():
            yield from other_parts(_within(field, key), key, inner)
    elif isinstance(value, list) and len(value) == 1 and not is_wanted:
        yield from other_parts(_within(field, 0), name, value[0])
    elif are_ids(value) and names_token_ids(name):
        yield from [Part(field, "", "token ids")] if len(value) >= FEWEST_IDS else []
    elif isinstance(value, list | dict):
        if is_wanted or _has_text(value):
            yield from (_as(part, "other") for part in _nested_parts(field, name, value))
        elif names_token_ids(name):
            yield from _escaped(field, name, value)
    elif is_wanted or (is_prose(name) and value not in (None, "")):
        yield Part(field, _spelled(name, value), "other")


def _escaped_in(field: str, name: str, text: str) -> Iterator[Part]:
    """JSON in a string shows its own strings as they are, but for those with escapes."""
    if "\\" in text and (value := json_in(text)) is not None:
        yield from _escaped(field, name, value, lambda string: not string.isascii() or _is_changed(string))


def _is_changed(text: str) -> bool:
    return bool(_ESCAPED_IN_JSON.search(text))


def _escaped(field: str, name: str, value: Any, is_hidden: Callable[[str], bool] = _is_changed) -> Iterator[Part]:
    """The texts that a value's JSON does not show as they are."""
    if isinstance(value, str):
        if is_prose(value) and is_hidden(value):
            yield from other_parts(field, name[:_LONGEST_NAME], value)
    elif are_ids(value):
        yield from [Part(field, "", "token ids")] if names_token_ids(name) and len(value) >= FEWEST_IDS else []
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from _escaped(_within(field, number), name, item, is_hidden)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _escaped(field, name, key, is_hidden)
            yield from _escaped(_within(field, key), key, inner, is_hidden)


def _named(name: str, text: str) -> str:
    return f"{name}:\n{text}" if " " in text or "\n" in text else f"{name}: {text}"


def _spelled(name: str, value: Any) -> str:
    return f"{name}: {json.dumps(value, ensure_ascii=False, default=str)}"


def _within(field: str, key: str | int) -> str:
    return (f"{field}.{key}" if field else str(key))[:_LONGEST_NAME]


def _as(part: Part, kind: Literal["main", "other"]) -> Part:
    return part if part.kind == "token ids" else part._replace(kind=kind)


def _are_turns(value: Any) -> bool:
    turns = value if isinstance(value, list) and value else [value]
    return all(isinstance(turn, dict) and any(key in turn for key in _SPEAKERS) for turn in turns)


def _has_prose(value: Any) -> bool:
    return any(map(is_prose, strings(value)))


def _has_text(value: Any) -> bool:
    """Whether it holds a string, or an object with its keys."""
    return isinstance(value, str | dict) or (isinstance(value, list) and any(map(_has_text, value)))
