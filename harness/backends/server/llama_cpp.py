"""llama.cpp's own endpoints. It has no echo, but reports the true log-probability of a forced token."""

import logging
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from ..base import PromptTooLong, Tokenizer, Tokens
from .client import Client
from .endpoints import NO_PENALTIES
from .replies import Listing, expecting, read_listing

log = logging.getLogger(__name__)

WHOLE_VOCABULARY = 1 << 20


@dataclass(frozen=True)
class LlamaCpp:
    client: Client
    model: str
    top: int
    tokenizer: Tokenizer
    slot: int = -1  # any

    def listing(self, prompt: Tokens, wanted: Tokens, top: int | None = None) -> tuple[Listing, int]:
        # Left to itself the model may pick a part of a character, for which the server lists nothing.
        entry, cost = self._forced(prompt, self.tokenizer.encode("a")[0], top or self.top)
        with expecting("log-probabilities", self.client):
            return read_listing(entry["top_logprobs"]), cost

    def logprob(self, prompt: Tokens, token: int) -> tuple[float, int]:
        with expecting("log-probability of the forced token", self.client):
            if "\ufffd" in self.tokenizer.decode((token,)):  # a part of a character cannot be forced
                listing, cost = self.listing(prompt, (), WHOLE_VOCABULARY)
                return listing[token], cost
            entry, cost = self._forced(prompt, token, 1)
            return read_listing([entry])[token], cost

    def write(self, prompt: Tokens, limit: int) -> tuple[str, int]:
        reply, cost = self._complete(prompt, n_predict=limit, stop=["\n"])
        with expecting("text", self.client):
            return reply["content"].partition("\n")[0], cost

    def in_slots(self, count: int) -> list["LlamaCpp"]:
        """This endpoint in each of the server's first slots, or in one if the others would only slow it down.

        Left to choose, the server lets sentences take each other's slots, and reads their lines again and again. With
        its default flags it does that in any case: a request in one slot clears those that are idle.
        """
        slots = [replace(self, slot=slot) for slot in range(count)]
        if count > 1:
            prompt = self.tokenizer.encode(" a b c d")
            for slot in slots[:2]:
                slot._complete(prompt, n_predict=1, logit_bias=[[prompt[-1], 1000]])
            reply, _ = slots[0]._complete(prompt * 2, n_predict=1, logit_bias=[[prompt[-1], 1000]])
            if (reply.get("timings") or {}).get("cache_n") == 0:
                log.info("The server clears idle slots, so it gets one sentence at a time. Its flag -np changes that.")
                return slots[:1]
        return slots

    def _forced(self, prompt: Tokens, token: int, top: int) -> tuple[Any, int]:
        options = {"n_probs": top, "post_sampling_probs": False, "logit_bias": [[token, 1000]]}
        reply, cost = self._complete(prompt, n_predict=1, **options)
        with expecting("log-probabilities", self.client):
            return reply["completion_probabilities"][0], cost

    def _complete(self, prompt: Tokens, **options: Any) -> tuple[dict[str, Any], int]:
        body = {"model": self.model, "prompt": list(prompt), "cache_prompt": True, "id_slot": self.slot}
        body |= {"temperature": 0, **NO_PENALTIES["llamacpp"], **options}
        reply, cost = self.client.pay(f"{self.client.root}/completion", body, len(prompt) + options["n_predict"])
        if reply.get("truncated"):
            raise PromptTooLong
        return reply, cost


def llama_properties(client: Client, model: str) -> dict[str, Any]:
    """What llama-server says of the model, which a router loads for this. Any other server gives nothing."""
    properties = client.try_call(f"{client.root}/props")
    if properties.get("role") == "router":
        return client.call(f"{client.root}/props?{urlencode({'model': model})}")
    return properties
