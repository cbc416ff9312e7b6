"""What a worker is asked to do."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..readers.shards import Shard
from ..settings import ReadSettings

if TYPE_CHECKING:  # it loads numba, which a scan for labels alone does not need
    from ...matching.paraphrases.search import ParaphraseSearch
    from ...matching.paraphrases.translations import TranslationSearch
    from ...matching.search import Search


@dataclass(frozen=True)
class Searches:
    """What one pass over a shard looks for."""

    labels: tuple[str, ...]
    datasets: tuple[int, ...]  # and the ids of searches for their paraphrases or translations
    all_shapes: bool


@dataclass(frozen=True)
class Job:
    """The rest of one pass over one shard."""

    shard: Shard
    shard_id: int
    pass_number: int
    searches: Searches
    sample_size: int
    lines_done: int


class Finder(NamedTuple):
    search: "ParaphraseSearch | TranslationSearch"
    ids: dict[int, int]  # of that search, by those of its datasets


@dataclass(frozen=True)
class Plan:
    """What all the jobs of a scan share. It goes to each worker once."""

    reading: ReadSettings
    known_labels: tuple[str, ...]
    search: "Search | None"
    limit: int | None
    checkpoint_bytes: int
    finders: tuple[Finder, ...] = ()
