"""The files around a token file: its index, and the numbered files that it is one of."""

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ....core.errors import InputError
from ...settings import ReadSettings
from .. import remote
from ..names import CUT, TOKEN_SUFFIXES, companion_paths
from ..shards import Shard, describe


def holds_tokens(shard: Shard, settings: ReadSettings) -> bool:
    return settings.layout == "tokens" or (not settings.layout and shard.name.lower().endswith(TOKEN_SUFFIXES))


def series_name(path: str) -> tuple[str, str]:
    """What the files of a series share: their folder, and their name but for its numbers."""
    return posixpath.dirname(path), re.sub(r"\d+", "0", posixpath.basename(path))


def numbers_of(shard: Shard) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", shard.name)]


def lacks_cuts(shard: Shard) -> bool:
    """Whether only some of a file's cuts are in the folder. Pythia's `-of-00020` are the 21 from 0 to 20."""
    if not (cut := CUT.search(shard.name)) or not shard.series:
        return False
    first, last = shard.series[0], shard.series[-1]
    if len(shard.series) != int(cut[2]):
        return len(shard.series) < int(cut[2])
    if numbers_of(last)[-2] == int(cut[2]):  # from 1 to N, or from 0 with a gap
        return numbers_of(first)[-2] == 0
    return (last.size or 0) >= (first.size or 0)  # the true last cut holds only what was left


def with_neighbours(shards: Iterable[Shard], settings: ReadSettings) -> list[Shard]:
    """Neighbours are those in the folder, so a file is read the same way whichever others a scan is given."""
    shards = list(shards)
    given = {shard.path: shard for shard in shards}

    @cache
    def folder(path: str) -> dict[str, Shard]:
        return {shard.path: shard for shard in _files_in(path)} | given

    @cache
    def series(name: tuple[str, str]) -> tuple[Shard, ...]:
        return tuple(sorted((s for s in folder(name[0]).values() if series_name(s.path) == name), key=numbers_of))

    def placed(shard: Shard) -> Shard:
        files = folder(posixpath.dirname(shard.path))
        companions = tuple(files[path] for path in companion_paths(shard.path) if path in files)
        return replace(shard, companions=companions, series=series(series_name(shard.path)))

    return [placed(shard) if settings.tokenizer and holds_tokens(shard, settings) else shard for shard in shards]


def surroundings(shard: Shard) -> list[object]:
    """What a token file's documents and steps depend on, besides the file."""
    place = [file.path for file in shard.series].index(shard.path)
    near = [*shard.companions, *shard.series[max(place - 1, 0) : place + 2]]
    return [sum(file.size or 0 for file in shard.series[:place]), *((f.name, f.size, f.stamp) for f in near)]


def _files_in(folder: str) -> list[Shard]:
    try:
        if remote.is_url(folder):
            return [Shard(url, size, stamp, url) for url, size, stamp in remote.listing(f"{folder}/*")]
        return [describe(os.path.join(folder, name)) for name in os.listdir(folder)]
    except (InputError, OSError):  # a server that lists nothing: the files that were given are then all there is
        return []
