"""JSON lines, a JSON array, and one JSON object that is a record or holds the records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...compression import plain_name
from ...errors import InputError
from ...files import read_text
from ..source import Records, Source

# The fields under which an object lists records, as in BBH and SQuAD.
_LISTS = ("examples", "data", "paragraphs", "qas", "questions", "items", "instances")
_MAX_DEPTH = 8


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
        if isinstance(document := parse_json("\n".join(lines), path), dict) and (_listed(document) or len(filled) > 1):
            return _document_records(document, source)
    numbered = {index: parse_json(line, path, index + 1) for index, line in enumerate(lines) if line.strip()}
    rows = [_record(row, path, index) for index, row in numbered.items()]
    return Records(rows, [range(index, index + 1) for index in numbered], features_beside(path))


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


def _listed(node: dict[str, Any]) -> str | None:
    """The field that lists an object's records."""
    lists = (name for name in _LISTS if isinstance(node.get(name), list))
    return next((name for name in lists if all(isinstance(child, dict) for child in node[name])), None)


def _leaves(
    node: dict[str, Any], around: dict[str, Any], siblings: list[Any], depth: int = 0
) -> Iterator[tuple[dict[str, Any], dict[str, Any], list[Any]]]:
    """Each record as it is read, the object that it is in the document, and the list that holds that."""
    if depth < _MAX_DEPTH and (name := _listed(node)):
        around = around | {key: node[key] for key in ("context", "passage", "subject") if key in node}
        for child in node[name]:
            yield from _leaves(child, around, node[name], depth + 1)
    else:
        yield around | node, node, siblings


def _document_records(document: Any, source: Source) -> Records:
    if isinstance(document, list):
        leaves = [(_record(row, source.path, index), row, document) for index, row in enumerate(document)]
    else:
        leaves = list(_leaves(document, {}, []))

    def without(rows: set[int]) -> bytes | None:
        gone = {id(leaves[row][1]) for row in rows}
        for siblings in {id(leaves[row][2]): leaves[row][2] for row in rows}.values():
            siblings[:] = [node for node in siblings if id(node) not in gone]
        return None if id(document) in gone else source.encoded(json.dumps(document))

    extents = [range(index, index + 1) for index in range(len(leaves))]
    return Records([leaf[0] for leaf in leaves], extents, features_beside(source.path), without)
