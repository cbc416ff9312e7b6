"""The record of each run: its settings, library versions and time."""

import dataclasses
import json
import platform
import sys
import uuid
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from .store import Writer

_LIBRARIES = ("duckdb", "pyarrow", "numpy", "numba", "hyperscan", "wordfreq", "torch", "transformers", "openai")


def record_run(writer: Writer, command: str, settings: Any) -> None:
    """Note that a command ran. The settings, a dataclass or a mapping, must hold no secret."""
    versions = {"python": platform.python_version()}
    for library in ("tagleak", *(name for name in _LIBRARIES if name in sys.modules)):
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            versions[library] = "unknown"
    if dataclasses.is_dataclass(settings) and not isinstance(settings, type):
        settings = dataclasses.asdict(settings)
    row = {
        "id": uuid.uuid4().hex,
        "command": command,
        "started": datetime.now(UTC).replace(tzinfo=None),
        "settings": json.dumps(settings, default=str),
        "versions": json.dumps(versions),
    }
    writer.put("record_run", {"history": [row]})
