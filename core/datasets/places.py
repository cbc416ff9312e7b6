"""Reading what a user names: files, folders, URLs and suites."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..arguments import several
from ..errors import SettingsError, TagleakError
from .downloading import downloaded, is_url
from .settings import DatasetSettings
from .splits import Split, read_datasets
from .suites import is_suite, read_suite

Datasets = dict[str, dict[str, Split]]


def read_places(paths: Iterable[str | Path], settings: DatasetSettings | None) -> Iterator[Datasets | TagleakError]:
    """The datasets at the paths, all together, and then each benchmark of the suites among them, or its fault."""
    paths, settings = several(paths), settings or DatasetSettings()
    suites = [Path(path).absolute() for path in paths if is_suite(path)]
    if suites and settings != DatasetSettings():
        raise SettingsError("A suite gives each benchmark's name, splits and fields itself. Write them there.")
    if others := [path for path in paths if not is_suite(path)]:
        yield read_datasets([downloaded(str(p)) if is_url(p) else Path(p).absolute() for p in others], settings)
    for suite in suites:
        for name, read in read_suite(suite):
            yield TagleakError(f"{name}: {read}") if isinstance(read, TagleakError) else {name: read}
