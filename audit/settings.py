"""What an audit is told."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.arguments import several
from ..core.errors import SettingsError
from ..scanner import ScanSettings


@dataclass(frozen=True)
class AuditSettings:
    """The arguments and flags of `tagleak audit`.

    Args:
        results: A run's folder from lm-evaluation-harness, lighteval or Inspect, or one file of it.
        corpora: Each corpus that the model was trained on, by name: its files, folders, globs or URLs. With none, it
            is a corpus of the database, which is read with its stored settings.
        output: The folder for report.html, model-card.md and the export.
        model: The model's name, if the logs lack it. Among several models, the one to audit.
        metric: The metric to use, in each benchmark that has it. By default, the harness's first.
        filter: The same for a filter of lm-evaluation-harness, or a reducer of Inspect.
        reference: Another model that never saw the leak, with results in the logs or the database.
        workers: The cores to scan with. By default, all.
        paraphrases: Also search for the items in other words and, with the `models` extra, in another language.
        translation_model: The multilingual embedding model for that, or `none`.
    """

    results: str | Path
    corpora: Mapping[str, str | Path | Sequence[str | Path]]
    output: str | Path
    model: str | None = None
    metric: str | None = None
    filter: str | None = None
    reference: str | None = None
    workers: int | None = None
    paraphrases: bool = False
    translation_model: str | Path | None = None

    def __post_init__(self) -> None:
        if not self.corpora:
            raise SettingsError("An audit needs the model's training data. Give --corpus NAME=PATH.")
        for scan in self.scans():
            for shard in scan.shards:
                _require_outside(scan.corpus, Path(shard), [Path(self.results), Path(self.output)])

    def scans(self) -> list[ScanSettings]:
        return [
            ScanSettings(
                [os.path.expanduser(shard) for shard in several(shards)],
                name,
                workers=self.workers,
                paraphrases=self.paraphrases,
                translation_model=self.translation_model,
            )
            for name, shards in self.corpora.items()
        ]


def _require_outside(corpus: str, folder: Path, paths: Sequence[Path]) -> None:
    """The logs and the report hold the benchmarks' items, so a scan that read them would find a leak."""
    for path in paths:
        if folder.is_dir() and path.resolve().is_relative_to(folder.resolve()):
            raise SettingsError(f"{path} is in {folder}, and would be scanned as part of {corpus}. Keep it outside.")
