"""A matcher's searches for paraphrases and translations."""

from functools import lru_cache

from ..targets.targets import Targets
from .search import ParaphraseSearch
from .translations import Embed, TranslationSearch


@lru_cache(maxsize=4)
def finders_of(targets: Targets, embed: Embed | None) -> list[ParaphraseSearch | TranslationSearch]:
    """An engine may unpickle a matcher for every batch, and these are still built only once in each process."""
    return [ParaphraseSearch(targets), *([TranslationSearch(targets, embed)] if embed else [])]
