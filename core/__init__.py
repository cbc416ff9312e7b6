"""The database, and the datasets in it."""

from .datasets import (
    Dataset,
    DatasetSettings,
    add_datasets,
    fetch_dataset,
    list_datasets,
    load_sentences,
    remove_dataset,
    write_suite,
)
from .db.queries import run_query
from .db.store import Store
from .errors import TagleakError
from .sentences import Item, Sentence

__all__ = [
    "Dataset",
    "DatasetSettings",
    "Item",
    "Sentence",
    "Store",
    "TagleakError",
    "add_datasets",
    "fetch_dataset",
    "list_datasets",
    "load_sentences",
    "remove_dataset",
    "run_query",
    "write_suite",
]
