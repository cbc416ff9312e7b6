"""The report as data."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from .blocks import Block, Plot, Table
from .document import Report
from .entries import Entries


def to_json(report: Report) -> str:
    sections = [
        {"id": section.id, "title": section.title, "blocks": [one for block in section.blocks for one in _data(block)]}
        for section in report.sections
    ]
    content: dict[str, Any] = {"title": report.title, "origin": report.origin, "demo": bool(report.demo_notice)}
    content["total"] = report.suite and next(_data(report.suite.data(total=True)))
    content["suite"] = report.suite and next(_data(report.suite.data()))
    content["sections"] = sections
    return json.dumps(content, indent=1, default=str) + "\n"


def _data(block: Block) -> Iterator[dict[str, Any]]:
    kind = {"type": type(block).__name__.lower()}
    match block:
        case Table():
            rows = [[None if isinstance(v, float) and not math.isfinite(v) else v for v in row] for row in block.rows]
            yield kind | {"id": block.id, "caption": block.caption, "columns": list(block.columns), "rows": rows}
        case Plot():
            yield kind | {"id": block.id, "caption": block.caption}
        case Entries():
            shown = (one for one in block.held if one.copies or one.likenesses)
            yield from ({"type": "evidence", "title": one.title} | asdict(one) for one in shown)
        case _:
            yield kind | asdict(block)
