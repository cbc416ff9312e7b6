"""An index on a server, which tokenises the queries itself."""

import re
from typing import Any

from ...core.errors import SettingsError
from .client import Client
from .index import BYTES_COUNTED, TOKENS_COUNTED, Index, Query
from .mini import MiniIndex
from .tokens import tokens_of

HOSTED_SERVICE = "https://api.infini-gram.io/"
_MOST_CHARACTERS, _MOST_TOKENS = 1000, 500
_OPERATOR_END = re.compile(r"(?:(?<= AND)|(?<= OR)) ")
_PROBE = "one of the"


def hosted_index(name: str, client: Client, tokenizer: Any | None) -> Index:
    """One request shows the kind of server: only infini-gram mini names no tokens."""
    probe = client.post({"index": name, "query_type": "find", "query": _PROBE}, "segment_by_shard")
    if "token_ids" in probe:
        return HostedIndex(name, client, probe, tokenizer)
    if tokenizer:
        raise SettingsError(f"{name} holds bytes. Drop --tokenizer.")
    return MiniIndex(name, client, probe)


class HostedIndex(Index):
    def __init__(self, name: str, client: Client, probe: dict[str, Any], tokenizer: Any | None) -> None:
        self.name, self.server, self.rate = name, client.address, client.rate
        self._client = client
        self.stamp = probe["segment_by_shard"]
        self._holds_bytes = probe["token_ids"] == list(_PROBE.encode())
        self.counted = BYTES_COUNTED if self._holds_bytes else TOKENS_COUNTED
        spelled = str(probe.get("tokens"))
        self._is_sentencepiece = "▁" in spelled
        # With a tokenizer of GPT-2's kind, the server puts a space before every query, even before a tab.
        self._tokenizer, self.finds_tabs = tokenizer, bool(tokenizer) or "Ġ" not in spelled
        if tokenizer and tokens_of(tokenizer, _PROBE) != probe["token_ids"]:
            raise SettingsError(f"{name} was built with another tokenizer. Drop --tokenizer: the server has its own.")

    def _query(self, text: str) -> Query:
        query: Query = text
        if len(text) > _MOST_CHARACTERS:
            raise SettingsError(f"A hosted index takes at most {_MOST_CHARACTERS:,} characters. Give a part.")
        if self._tokenizer:
            query = tokens_of(self._tokenizer, text)
        elif len(parts := _OPERATOR_END.split(text)) > 1:  # as tokens, AND and OR are words like any other
            tokens = (token for part in parts if part for token in self._find(part, "token_ids")["token_ids"])
            query = list(text.encode() if self._holds_bytes else tokens)
        if isinstance(query, list) and len(query) > _MOST_TOKENS:
            raise SettingsError(f"A hosted index takes at most {_MOST_TOKENS} tokens. Give a part.")
        return query

    def _find(self, query: Query, *needed: str) -> dict[str, Any]:
        return self._client.post(self._body("find", query), "segment_by_shard", *needed)

    def _fetch(self, query: Query, shard: int, rank: int, tokens: int) -> tuple[dict[str, Any], str]:
        # The server cuts the text at the query and decodes each span alone, by which SentencePiece loses its space.
        body = self._body("get_doc_by_rank", "" if self._is_sentencepiece else query)
        reply = self._client.post(body | {"s": shard, "rank": rank, "max_disp_len": tokens}, "doc_ix", "spans")
        return reply, "".join(text for text, _ in reply["spans"])

    def _body(self, query_type: str, query: Query) -> dict[str, Any]:
        return {"index": self.name, "query_type": query_type, "query" if isinstance(query, str) else "query_ids": query}
