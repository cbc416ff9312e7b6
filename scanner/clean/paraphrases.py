"""What cleaning must say of the level `similar`."""

import logging
import shlex

from ...core.db.store import Store
from ...core.errors import TagleakError
from ...core.levels import Level, at_least
from ...core.wording import counted

log = logging.getLogger(__name__)


def check_similar(store: Store, corpus: str | None, splits: list[str], level: Level) -> None:
    """Refuse to remove paraphrases that no scan sought, and warn of those that stay. A split is `dataset/split`."""
    rows = store.run("reads/paraphrases_to_clean", {"corpus": corpus, "splits": splits})
    for row in rows:
        if level == "similar" and not row["paraphrases"]:
            scan = f"tagleak scan --corpus {shlex.quote(row['corpus'])} --paraphrases"
            raise TagleakError(f"Not every shard was searched for paraphrases of {row['dataset']}. Run: {scan}")
    if "similar" not in at_least(level) and (items := sum(row["items"] for row in rows)):
        log.warning("Likely rephrased, and left in: %s. --level similar drops those too.", counted(items, "item"))
