"""Token ids in a record, as pre-tokenised fine-tuning data has them."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

Decode = Callable[[list[int]], str]

FEWEST_IDS = 8  # fewer hold no item that could be found
_OWNERS = "input|prompt|response|completion|output|target|chosen|rejected"
_NAMES = re.compile(rf"(^|_)(token|{_OWNERS})_?ids$|^(({_OWNERS})s?_)?tokens$|^(text|content)$")


@lru_cache(maxsize=4096)
def names_token_ids(name: str) -> bool:
    return bool(_NAMES.search(name.strip().lower()))


def are_ids(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and set(map(type, value)) == {int}


def decoded(value: Any, decode: Decode, holds_ids: bool) -> Any:
    """A value with text in the place of its token ids."""
    if are_ids(value):
        return decode([one for one in value if one >= 0]) if holds_ids else value  # -100 masks a token
    if isinstance(value, list):
        return [decoded(item, decode, holds_ids) for item in value]
    if not isinstance(value, dict):
        return value
    members = {key: decoded(inner, decode, names_token_ids(key)) for key, inner in value.items()}
    if are_ids(value.get("input_ids")) and are_ids(labels := value.get("labels", [])):
        # Labels that are as many as the input's tokens repeat or tag them. Others are a reply of their own.
        members["labels"] = None if len(labels) == len(value["input_ids"]) else decoded(labels, decode, True)
    return members
