"""Inspect's logs: one JSON file, or an .eval archive with a header and a file for each sample and epoch."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.files import MAX_FILE_BYTES, read_text
from ...core.nested import strings
from .logs import Log, Result, json_object

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

log = logging.getLogger(__name__)

# Correct, partial, incorrect and no answer, and the words that Inspect takes for right and wrong.
_GRADES = {"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "true": 1, "no": 0, "false": 0}


def read_inspect_json(path: Path) -> Log:
    header = json_object(read_text(path), path)
    return _log(path, header, header.get("samples") or ())


def read_inspect_archive(path: Path) -> Log:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > MAX_FILE_BYTES for member in archive.infolist()):
                raise InputError(path, None, "holds a sample larger than the limit of 2 GiB.")
            names = dict.fromkeys(archive.namelist())  # a retried sample is there twice, and the last one counts
            # A run that did not end has no header yet.
            header = json_object(archive.read("header.json" if "header.json" in names else "_journal/start.json"), path)
            samples = (name for name in names if name.startswith("samples/") and name.endswith(".json"))
            return _log(path, header, (json_object(archive.read(name), path) for name in samples))
    except zipfile.BadZipFile as error:
        problem = f"not a whole zip archive, as Inspect's .eval files are ({error}). Copy it again."
        raise InputError(path, None, problem) from error


def _log(path: Path, header: dict[str, Any], samples: Iterable[dict[str, Any]]) -> Log:
    about = header["eval"]
    if (status := header.get("status", "started")) != "success":
        log.warning("%s is of a run with the status %r, so it may lack items.", path, status)
    results: dict[str, Result] = {}
    for sample in samples:
        fields = list(strings([sample.get("choices"), sample.get("target"), sample.get("metadata")]))
        result = results.setdefault(str(sample["id"]), Result(str(sample["id"]), _prompt(sample), fields))
        result.values[sample.get("epoch", 1) - 1] = _values(sample.get("scores") or {})
    metrics = dict.fromkeys(name for one in results.values() for values in one.values.values() for name in values)
    reported: dict[str, Any] = {}
    for score in (header.get("results") or {}).get("scores") or ():
        name = score["name"] if score["name"] in metrics else f"{score.get('scorer')}/{score['name']}"
        if mean := score["metrics"].get("accuracy") or score["metrics"].get("mean"):
            reported.setdefault(name, mean["value"])
    run = about.get("run_id") or str(path)
    return Log(path, "Inspect", about["task"], run, about.get("model"), [*results.values()], [*metrics], reported)


def _prompt(sample: dict[str, Any]) -> str:
    """The input is text, or chat messages whose content is text or parts. Long text may be kept as an attachment."""
    given = sample["input"]
    contents = [given] if isinstance(given, str) else [message["content"] for message in given]
    texts = (
        text for one in contents for text in strings(one if isinstance(one, str) else [p.get("text") for p in one])
    )
    attachments = sample.get("attachments") or {}
    return "\n".join(attachments.get(text.removeprefix("attachment://"), text) for text in texts)


def _values(scores: dict[str, Any]) -> dict[str, Any]:
    """A scorer gives one value, or several by name."""
    values: dict[str, Any] = {}
    for scorer, score in scores.items():
        value = score["value"]
        values |= {f"{scorer}/{key}": one for key, one in value.items()} if isinstance(value, dict) else {scorer: value}
    return {name: _number(value) if isinstance(value, str) else value for name, value in values.items()}


def _number(value: str) -> float | str:
    try:
        return float(_GRADES.get(value.lower(), value))
    except ValueError:
        return value
