"""A record's values as JSON has them, wherever the record is from."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

# Pictures, sound and video, by their first bytes.
_MEDIA = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....(WEBP|WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\2-\4]|"
    rb"\xff[\xf3\xfb]|\0...ftyp|\x1aE\xdf\xa3",
    re.DOTALL,
)
# A PDF, a zip file, gzip, zstd, xz and bzip2. Each takes four bytes or more, which other bytes rarely match by chance.
_PACKED = re.compile(rb"%PDF-|PK\x03\x04|\x1f\x8b\x08[\0\x08]|\x28\xb5\x2f\xfd|\xfd7zXZ\0|BZh[1-9]1AY&SY")
_OPENS_PYTHON = re.compile(r"\[?\{'")
_LONGEST_PYTHON = 1 << 20  # parsing takes far more memory than the text does
_OPENS_JSON = re.compile(r'\s*[\[{"]')


def is_media(data: bytes) -> bool:
    return bool(_MEDIA.match(data))


def is_packed(data: bytes) -> bool:
    """Whether some bytes start a file that may hold text, but does not show it."""
    return bool(_PACKED.match(data))


def json_value(value: Any) -> Any:
    """Bytes become text, arrays become lists, and Arrow's maps, which are lists of pairs, become objects."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes | bytearray):
        return None if is_media(bytes(value[:16])) else value.decode("utf-8", "replace")
    if isinstance(value, Mapping):
        return {str(json_value(key)): json_value(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set):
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
    """The list, object or string that a string spells as JSON or as Python prints it, or None."""
    if _OPENS_PYTHON.match(text):
        return _python_in(text)
    if not _OPENS_JSON.match(text):
        return None
    try:
        return json.loads(text, object_pairs_hook=all_members, strict=False)
    except (ValueError, RecursionError):
        return None


def _python_in(text: str) -> Any:
    """pandas writes a chat into a CSV file in this form. NumPy's arrays have a line end in the place of a comma."""
    if len(text) > _LONGEST_PYTHON:
        return None
    text = text.rstrip().replace("}\n {", "}, {")
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            value = ast.literal_eval(text)
        # Parsing drops comments and repeated keys, and what they hold would not be searched.
        return json_value(value) if repr(value) == text else None
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
