"""An index on a server of infini-gram mini, which matches bytes and has no operators."""

from itertools import product
from typing import Any

from .client import Client, Undecodable
from .index import BYTES_COUNTED, Index, Query

MINI_SERVICE = "https://api.infini-gram-mini.io/"
_CHARACTER_BYTES = 4  # at most, in UTF-8


class MiniIndex(Index):
    counted = BYTES_COUNTED

    def __init__(self, name: str, client: Client, probe: dict[str, Any]) -> None:
        self.name, self.server, self.rate = name, client.address, client.rate
        self._client, self.stamp = client, probe["segment_by_shard"]

    def _query(self, text: str) -> Query:
        return text

    def _find(self, query: Query) -> dict[str, Any]:
        return self._client.post({"index": self.name, "query_type": "find", "query": query}, "segment_by_shard")

    def _fetch(self, query: Query, shard: int, rank: int, tokens: int) -> tuple[dict[str, Any], str]:
        """The server refuses a passage that starts or ends inside a character, so both ends are moved until they fit.

        It cuts `max_ctx_len` bytes before the hit, and as many after the query, of which it uses only the length.
        """
        body = {"index": self.name, "query_type": "get_doc_by_rank", "s": shard, "rank": rank}
        for padding, less in product(range(_CHARACTER_BYTES), repeat=2):
            ends = {"query": f"{query}{' ' * padding}", "max_ctx_len": tokens // 2 - less}
            try:
                reply = self._client.post(body | ends, "doc_ix", "text")
                return reply, reply["text"]
            except Undecodable as error:
                refusal = error
        raise refusal
