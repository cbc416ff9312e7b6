"""A step for datatrove's pipelines. Nothing else imports this module, so tagleak does not depend on datatrove."""

from dataclasses import asdict
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from .matcher import Leak, Matcher

__all__ = ["LeakFilter"]

Result = bool | tuple[bool, str]


class LeakFilter(BaseFilter):
    """Drops the documents in whose text or metadata a matcher finds a leak, and counts them by benchmark.

    Args:
        matcher: What to look for.
        exclusion_writer: Where to write the dropped documents. Each has its leaks in `metadata["leaks"]`.
        batch_size: How many documents are checked at once.
    """

    name = "tagleak"

    def __init__(self, matcher: Matcher, exclusion_writer: Any = None, batch_size: int = 1000) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.matcher = matcher

    def filter(self, doc: Document) -> Result:
        return self._result(doc, self.matcher.check(doc))

    def filter_batch(self, batch: list[Document]) -> list[Result]:
        return list(map(self._result, batch, self.matcher.check_many(batch)))

    def _result(self, doc: Document, leaks: list[Leak]) -> Result:
        if not leaks:
            return True
        doc.metadata["leaks"] = list(map(asdict, leaks))
        self.stat_update(*(f"contaminated_{dataset}" for dataset in sorted({leak.dataset for leak in leaks})))
        return False, "contaminated"
