"""JSON lines, a JSON array, and one JSON object that is a record or holds the records."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...compression import plain_name
from ...errors import InputError
from ...files import read_text
from ..source import Records, Source
from .nesting import Node, has_records, is_nested, leaves, pruned, unnested


def json_records(source: Source) -> Records | None:
    """The records of a JSON file. Nested ones inherit the fields around them, such as a passage."""
    lines, path = source.lines, source.path
    filled = [line for line in lines[:50] if line.strip()]
    start = "".join("".join(line[:500] for line in filled[:20]).split())
    is_lines = any(line.lstrip().startswith('{"') and ":" in line for line in filled[:5])
    if (
        start.startswith("[{")
        or start == "[]"
        or (not is_lines and '[{"' in start and plain_name(path.name).lower().endswith(".json"))  # to name its fault
        or (start.startswith('{"') and not is_lines and re.match(r'\s*{\s*("|$)', filled[0]))
    ):
        return _document_records(parse_json("\n".join(lines), path), source)
    if not is_lines:
        return None
    with suppress(InputError):
        document = parse_json("\n".join(lines), path)
        if isinstance(document, dict) and (has_records(document) or len(filled) > 1):
            return _document_records(document, source)
    return _line_records(source)


def parse_json(text: str, path: Path, line: int = 1) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        at = line + getattr(error, "lineno", 1) - 1
        raise InputError(path, at, f"not valid JSON ({getattr(error, 'msg', 'too large or too deep')}).") from error


def features_beside(path: Path) -> dict[str, Any]:
    """Hugging Face's description of the fields, from a file in the same folder or the one above."""
    for info in (folder / name for folder in path.parents[:2] for name in ("dataset_info.json", "dataset_infos.json")):
        if info.is_file() and isinstance(described := parse_json(read_text(info), info), dict):
            for candidate in (described, *described.values()):
                if isinstance(candidate, dict) and isinstance(candidate.get("features"), dict):
                    return candidate["features"]
    return {}


def _record(row: Any, path: Path, index: int) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise InputError(path, index + 1, "this record is not a JSON object.")
    return row


def _line_records(source: Source) -> Records:
    lines = {
        n: _record(parse_json(line, source.path, n + 1), source.path, n)
        for n, line in enumerate(source.lines)
        if line.strip()
    }
    features = features_beside(source.path)
    if not is_nested(list(lines.values())):
        return Records(list(lines.values()), [range(index, index + 1) for index in lines], features)

    def written(kept: list[Node | None]) -> bytes:
        texts = source.raw_lines()
        for (index, old), new in zip(lines.items(), kept, strict=True):
            if new != old:
                texts[index] = json.dumps(new) + texts[index][len(texts[index].rstrip("\r\n")) :] if new else ""
        return source.encoded("".join(texts))

    return replace(unnested(list(lines.values()), [index + 1 for index in lines], written), features=features)


def _document_records(document: Any, source: Source) -> Records:
    for index, row in enumerate(document if isinstance(document, list) else ()):
        _record(row, source.path, index)
    rows = list(leaves(document, depth=0))

    def without(dropped: set[int]) -> bytes | None:
        rest = pruned(document, (row not in dropped for row in range(len(rows))), depth=0)
        return None if rest is None else source.encoded(json.dumps(rest))

    return Records(rows, [range(index, index + 1) for index in range(len(rows))], features_beside(source.path), without)
