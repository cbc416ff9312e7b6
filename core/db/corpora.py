"""The corpora that a database holds, what was not searched in them, and the shards that are kept out of training."""

import logging
import re

from ..errors import SettingsError, TagleakError
from ..wording import listed
from .store import Store

log = logging.getLogger(__name__)

_PART = "(val|valid|validation|test|holdout|heldout)"
_HELD_OUT = re.compile(
    rf"((^|/)(c4-)?{_PART}([-._]\d[\w-]*)?|_{_PART}_\d+|/{_PART}/(chunk\d+/)?[^/]+)"
    r"\.(jsonl?|parquet|arrow|bin|npy|ds)(\.\w+)?$"
)


def list_corpora(store: Store) -> list[str]:
    return [row["corpus"] for row in store.query("SELECT DISTINCT corpus FROM private.shards ORDER BY corpus")]


def get_corpus(store: Store, name: str | None) -> str:
    """The corpus of that name, or with no name the only one."""
    names = list_corpora(store)
    if not names:
        raise TagleakError(f"Nothing has been scanned into {store.path.name}. Start with: tagleak scan SHARD")
    if name is None and len(names) > 1:
        raise SettingsError(f"Give --corpus. The corpora are: {', '.join(names)}.")
    if name is not None and name not in names:
        raise TagleakError(f"No corpus {name!r}. The corpora are: {', '.join(names)}.")
    return name or names[0]


def warn_of_unsearched(store: Store, corpus: str | None) -> None:
    """For a command that relies on what a scan did not find. With no name, every corpus counts."""
    for row in store.run("reads/unsearched"):
        parts = [f"only these fields were searched: {listed(row['text_fields'], 12)}"] if row["text_fields"] else []
        if row["unread_fields"]:
            parts.append(f"these were passed over: {listed(row['unread_fields'], 12)}")
        if parts and corpus in (None, row["corpus"]):
            log.warning("A leak may have been missed. In %s, %s.", row["corpus"], ", and ".join(parts))


def is_held_out(path: str) -> bool:
    """Whether a shard, or its folder, is named like a corpus's validation or test part, which no model trained on."""
    return bool(_HELD_OUT.search(path))
