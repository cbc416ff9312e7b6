"""Drawing hits for a user to judge, and keeping the verdicts."""

from ..core.arguments import require_at_least
from ..core.db.corpora import get_corpus
from ..core.db.store import Row, Store
from ..core.errors import TagleakError


def review_sample(store: Store, corpus: str | None, label: str | None, size: int, seed: int) -> list[Row]:
    """Hits drawn in proportion to their weight, with the verdict in `relevant` if there is one.

    A larger sample starts with the smaller one, so a review can be resumed or extended.
    """
    require_at_least(1, sample=size)
    corpus = get_corpus(store, corpus)
    sample = store.run("reads/review_sample", {"corpus": corpus, "label": label, "size": size, "seed": seed})
    if not sample:
        labels = store.query("SELECT DISTINCT label FROM hits WHERE corpus = ? ORDER BY label", [corpus])
        known = ", ".join(row["label"] for row in labels) or "none"
        raise TagleakError(f"No hits{f' of {label!r}' if label else ''} in {corpus}. Labels with hits: {known}.")
    return sample


def save_verdict(store: Store, hit: Row, relevant: bool) -> None:
    """Store a verdict on a hit of the sample, in place of any earlier one."""
    with store.writer() as writer:
        writer.put("review", {"reviews": [hit | {"relevant": relevant}]})
