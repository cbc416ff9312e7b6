"""Where the documents in a run of tokens start and end."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..blocks import ShardError
from .headers import Ends
from .stream import TokenStream
from .vocabulary import Vocabulary

MAX_DOCUMENT_TOKENS = 32 << 20
# With no index, tokens that go on and on without an end are read in pieces. Each piece also has the start of the
# next, so that no copy is cut in two.
PIECE_TOKENS, OVERLAP_TOKENS = 1 << 20, 1 << 12
# The heading of a model's turn, in the chat templates of Qwen, Llama 3, Gemma, Phi, Tulu and others.
_REPLY, _REPLY_TOKENS = r"^\s*(<\|)?(assistant|model)(\|>|\n)", 10
_ROWS_SEEN = 8

Tokens = NDArray[Any]
Places = NDArray[np.int64]


@dataclass(frozen=True)
class Documents:
    """Consecutive whole documents."""

    start: int  # in the run
    tokens: Tokens
    bounds: Places  # among those tokens
    overlap: int = 0  # the tokens at the end that the next document has too


def index_of(stream: TokenStream, vocabulary: Vocabulary) -> Ends | None:
    """The index, if what it lists are documents. Rows that were filled to one length end in the middle of one."""
    if not (stream.index and (row := stream.header.row) and vocabulary.is_separator.any()):
        return stream.index
    tokens = np.empty(0, np.int64)
    with closing(stream.chunks(0)) as chunks:
        while len(tokens) < _ROWS_SEEN * row and (chunk := next(chunks, None)) is not None:
            tokens = np.append(tokens, chunk.astype(np.int64))
    lasts = tokens[row - 1 :: row][:_ROWS_SEEN]
    return stream.index if len(lasts) and vocabulary.separators_among(lasts).all() else None


def documents_of(stream: TokenStream, vocabulary: Vocabulary, index: Ends | None) -> Iterator[Documents]:
    """Those that start in the stream's own file. They end where the index says, or else at the separators."""
    # What comes before the file shows whether a document starts with it.
    start = position = max(stream.first - (1 if index else PIECE_TOKENS), 0)
    listed = _Listed(index(position)) if index else None
    held: list[Tokens] = []
    for chunk, ahead in _with_lookahead(stream.chunks(position), position):
        vocabulary.check_range(chunk)
        vocabulary.check_range(ahead)
        if position <= stream.first < position + len(chunk):
            vocabulary.check_fit(np.append(chunk[stream.first - position :], ahead))
        held.append(chunk)
        before, position = position, position + len(chunk)
        cuts = listed.between(before, position) if listed else _separator_ends(chunk, ahead, vocabulary) + before
        overlap = ahead[:0]
        is_long = position - start >= PIECE_TOKENS and len(ahead) == OVERLAP_TOKENS
        if is_long and not (listed or len(cuts) or position % PIECE_TOKENS):
            cuts, overlap = np.array([position]), ahead
        if len(cuts):
            tokens, bounds = np.concatenate([*held, overlap]), np.append(start, cuts)
            own = bounds[np.searchsorted(bounds, stream.first) : np.searchsorted(bounds, stream.stop) + 1]
            if len(own) > 1:
                part = tokens[own[0] - start : own[-1] - start + len(overlap)]
                yield Documents(int(own[0]), part, np.append(own[:-1] - own[0], len(part)), len(overlap))
            held, start = [tokens[cuts[-1] - start : position - start]], int(cuts[-1])
        if start >= stream.stop:
            return
        if position - start > MAX_DOCUMENT_TOKENS:
            raise ShardError(
                f"its index gives a document longer than the limit of {MAX_DOCUMENT_TOKENS:,} tokens. "
                "Move the index out of the folder, and the file is read without it."
            )
    if stream.first <= start < position:
        yield Documents(start, np.concatenate(held), np.array([0, position - start]))


def _with_lookahead(chunks: Iterator[Tokens], position: int) -> Iterator[tuple[Tokens, Tokens]]:
    """Chunks that end wherever a piece might, each with the overlap that follows it."""
    held = None
    for chunk in chunks:
        held = chunk if held is None else np.concatenate([held, chunk])
        while (size := min(len(held) - OVERLAP_TOKENS, PIECE_TOKENS - position % PIECE_TOKENS)) > 0:
            yield held[:size], held[size : size + OVERLAP_TOKENS]
            held, position = held[size:], position + size
    if held is not None:
        yield held, held[:0]


def _separator_ends(chunk: Tokens, ahead: Tokens, vocabulary: Vocabulary) -> Places:
    """A chat has a separator after every turn. One that a reply follows ends nothing, or it would part the answer."""
    import pyarrow.compute as pc

    ends = np.flatnonzero(vocabulary.separators_among(chunk)) + 1
    tokens = np.append(chunk, ahead[:_REPLY_TOKENS])
    text, places = vocabulary.decode(tokens.take(ends[:, None] + np.arange(_REPLY_TOKENS), mode="clip").ravel())
    buffers = [None, pa.py_buffer(places[::_REPLY_TOKENS].copy()), pa.py_buffer(text)]
    following = pa.Array.from_buffers(pa.large_binary(), len(ends), buffers)
    return ends[~pc.match_substring_regex(following, _REPLY).to_numpy(zero_copy_only=False)]


class _Listed:
    """An index's ends, read as far as they are needed."""

    def __init__(self, batches: Iterator[Places]) -> None:
        self._batches, self._ends = batches, np.empty(0, np.int64)

    def between(self, after: int, last: int) -> Places:
        while not (self._ends[-1:] > last).any() and (more := next(self._batches, None)) is not None:
            self._ends = np.append(self._ends, more[more > after])
        found, self._ends = self._ends[self._ends <= last], self._ends[self._ends > last]
        return np.unique(found)
