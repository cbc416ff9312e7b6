"""What a lookup is told."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.arguments import make_several
from ...core.errors import SettingsError


@dataclass(frozen=True)
class LookupSettings:
    """The arguments and flags of `tagleak lookup`.

    Args:
        index: An infini-gram index: a folder, or the name of a hosted one, such as `v4_piletrain_llama`.
        datasets: Names of datasets, or paths to add first. By default every added dataset.
        splits: The splits to ask for. By default all.
        corpus: The name that the results go under. By default the index's.
        api_base: The server that hosts the index. By default infini-gram's own, or infini-gram mini's for `v2_…`.
        tokenizer: The tokenizer that the index was built with. A folder needs it, unless it holds bytes.
        tagsets: The tagsets whose labels are counted, as for a scan.
        labels_only: Count labels, and ask for no dataset.
        max_documents: The most hits of one string whose surroundings are fetched.
        rate: The most requests a second. By default 5, or 200 for a server on this machine.
    """

    index: str | Path
    datasets: Sequence[str | Path] = ()
    splits: Sequence[str] = ()
    corpus: str | None = None
    api_base: str | None = None
    tokenizer: str | Path | None = None
    tagsets: Sequence[str] = ()
    labels_only: bool = False
    max_documents: int = 10
    rate: float | None = None

    def __post_init__(self) -> None:
        make_several(self, "datasets", "splits", "tagsets")
        if self.max_documents < 1 or (self.rate is not None and not self.rate > 0):
            raise SettingsError("--max-documents and --rate must be above 0.")
        if self.labels_only and (self.datasets or self.splits):
            raise SettingsError("--labels-only asks for no dataset. Drop it, or drop --dataset and --split.")
        if not str(self.index).strip() or (self.corpus is not None and not self.corpus.strip()):
            raise SettingsError("The index and the corpus need names.")
