"""Decoding the token ids that a shard's records hold."""

import numpy as np

from .blocks import ShardError
from .tokens.vocabulary import load_vocabulary

_SAMPLE = 20_000  # the first tokens of a shard, by which a wrong tokenizer is told


class IdDecoder:
    def __init__(self, tokenizer: str, eos_id: int | None) -> None:
        self._vocabulary = load_vocabulary(tokenizer, eos_id)
        self._between = np.flatnonzero(self._vocabulary.is_separator)[:1].tolist()
        self._sample: list[int] = []
        self._fits = False

    def __call__(self, ids: list[int]) -> str:
        try:
            tokens = np.array(ids, np.int64)
        except OverflowError:
            raise ShardError("it has a number that is too large for a token id. See --text-field.") from None
        self._vocabulary.check_range(tokens)
        if not self._fits and len(self._sample) < _SAMPLE:
            self._sample += ids + self._between
        # Padding is a special token, and so becomes line feeds.
        return self._vocabulary.decode(tokens)[0].tobytes().decode("utf-8", "replace").strip("\n")

    def check_fit(self) -> None:
        """Refuse a wrong tokenizer, as soon as there are ids to judge by. One row alone would be too few."""
        if self._sample and not self._fits:
            self._vocabulary.check_fit(np.array(self._sample, np.int64))
            self._fits = True
