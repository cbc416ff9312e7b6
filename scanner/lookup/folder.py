"""An index in a folder, through infini-gram's engine."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...core.errors import InputError, SettingsError, needs_extra
from ..readers.blocks import ShardError
from ..readers.tokens.vocabulary import Vocabulary
from .index import BYTES_COUNTED, TOKENS_COUNTED, Index, Query
from .tokens import tokens_of

_NEEDED, _METADATA = ("tokenized", "table", "offset"), ("metadata", "metaoff")
# As the hosted service runs. Where the index is in memory, prefetching makes a query five times as slow.
_NO_PREFETCH: dict[str, Any] = {f"{part}_prefetch_depth": 0 for part in ("ds", "sa", "od")}


class FolderIndex(Index):
    def __init__(self, folder: Path, vocabulary: Vocabulary | None) -> None:
        self.name, self._tokenizer = str(folder), vocabulary.tokenizer if vocabulary else None
        files, width = _files(folder)
        self.stamp = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        self.counted = BYTES_COUNTED if width == 1 else TOKENS_COUNTED
        if (width == 1) != (vocabulary is None):
            advice = "bytes. Drop --tokenizer" if vocabulary else "tokens. Give the --tokenizer that it was built with"
            raise SettingsError(f"The index in {folder} holds {advice}.")
        with needs_extra("index"):
            try:
                from infini_gram.engine import InfiniGramEngine
            except ImportError as error:  # elsewhere the extra installs nothing
                raise ImportError(f"{error}; it exists for x86 Linux and macOS, up to Python 3.13") from error

        # The engine tells a file's kind by a word anywhere in its path, so a folder named `stable` would crash it.
        with TemporaryDirectory() as links:
            for path in files:
                Path(links, path.name).symlink_to(path)
            self._engine: Any = InfiniGramEngine(
                links, eos_token_id=0, vocab_size=256**width - 1, token_dtype=f"u{8 * width}", **_NO_PREFETCH
            )
        if vocabulary:
            self._check_fit(vocabulary)

    def _check_fit(self, vocabulary: Vocabulary) -> None:
        """A wrong tokenizer would find nothing, and say nothing."""
        documents = range(min(self._engine.get_total_doc_cnt(), 20))
        samples = (self._checked(self._engine.get_doc_by_ix(number, 4000))["token_ids"] for number in documents)
        tokens = np.array(max(samples, key=len), np.int64)
        try:
            vocabulary.check_range(tokens)
            vocabulary.check_fit(tokens)
        except ShardError as error:
            raise InputError(self.name, None, str(error)) from error

    def _query(self, text: str) -> Query:
        return tokens_of(self._tokenizer, text) if self._tokenizer else list(text.encode())

    def _find(self, query: Query) -> dict[str, Any]:
        return self._checked(self._engine.find(query))

    def _fetch(self, query: Query, shard: int, rank: int, tokens: int) -> tuple[dict[str, Any], str]:
        reply = self._checked(self._engine.get_doc_by_rank(shard, rank, tokens))
        ids = reply["token_ids"]
        if self._tokenizer:
            return reply, self._tokenizer.decode(ids, skip_special_tokens=False)
        return reply, bytes(ids).decode("utf-8", "replace")

    def _checked(self, reply: dict[str, Any]) -> dict[str, Any]:
        if "error" in reply:
            raise InputError(self.name, None, f"the engine says: {reply['error']}.")
        return reply


def _files(folder: Path) -> tuple[list[Path], int]:
    """An index's files, and the bytes of one of its tokens. Where files are wrong, the engine counts 0 or aborts."""
    kinds = _NEEDED + (_METADATA if any(folder.glob("metaoff.[0-9]*")) else ())
    numbers = sorted({path.suffix for kind in kinds for path in folder.glob(f"{kind}.*") if path.suffix[1:].isdigit()})
    if not numbers:
        raise InputError(folder, None, "holds no index. Give the --save_dir of: python -m infini_gram.indexing")
    files: list[Path] = []
    widths = set()
    for number in numbers:
        paths = {kind: folder / f"{kind}{number}" for kind in kinds}
        if missing := [path for path in paths.values() if not path.is_file() or not path.stat().st_size]:
            raise InputError(missing[0], None, "is missing or empty. Build or fetch the index again.")
        size = {kind: path.stat().st_size for kind, path in paths.items()}
        # The table has a pointer for each token, of as many bytes as the tokens' file needs.
        widths.add(size["tokenized"] * math.ceil(math.log2(size["tokenized"]) / 8) / size["table"])
        if widths not in ({1}, {2}, {4}) or size["offset"] % 8 or size.get("metaoff", size["offset"]) != size["offset"]:
            raise InputError(folder, None, f"one of the files *{number} is cut short. Build or fetch the index again.")
        files += paths.values()
    return files, int(widths.pop())
