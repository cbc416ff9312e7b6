"""A record's values as JSON has them, wherever the record is from."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

# Pictures, sound and video, by their first bytes.
_MEDIA = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....(WEBP|WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\2-\4]|"
    rb"\xff[\xf3\xfb]|\0...ftyp|\x1aE\xdf\xa3",
    re.DOTALL,
)
_OPENS_JSON = re.compile(r'\s*[\[{"]')


def is_media(data: bytes) -> bool:
    return bool(_MEDIA.match(data))


def json_value(value: Any) -> Any:
    """Bytes become text, arrays become lists, and Arrow's maps, which are lists of pairs, become objects."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes | bytearray):
        return None if is_media(bytes(value[:16])) else value.decode("utf-8", "replace")
    if isinstance(value, Mapping):
        return {str(json_value(key)): json_value(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        if value and all(isinstance(item, tuple) and len(item) == 2 for item in value):
            return all_members((str(json_value(key)), json_value(inner)) for key, inner in value)
        return [json_value(item) for item in value]
    return json_value(value.tolist()) if hasattr(value, "tolist") else value


def all_members(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """An object that loses no value. Of those with one key, the last keeps it, and the others get their number too."""
    listed = list(pairs)
    if len(members := dict(listed)) == len(listed):
        return members
    last = {key: number for number, (key, _) in enumerate(listed, 1)}
    members = {}
    for number, (key, value) in enumerate(listed, 1):
        name = key
        while last.get(name, number) != number or name in members:
            name = f"{name}_{number}"
        members[name] = value
    return members


def json_in(text: str) -> Any:
    """The list, object or string that a string spells as JSON, or None."""
    if not _OPENS_JSON.match(text):
        return None
    try:
        return json.loads(text, object_pairs_hook=all_members, strict=False)
    except (ValueError, RecursionError):
        return None
