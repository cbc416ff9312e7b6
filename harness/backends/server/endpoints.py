"""The OpenAI endpoints' ways to list next tokens, to score a given token, and to write a line.

Every method also gives the tokens that the server counted.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ....core.errors import TagleakError
from ..base import PromptTooLong, Tokenizer, Tokens
from .client import Client
from .replies import Listing, expecting, finished_choice, read_listing, read_logprob

INSTRUCTION = "Complete the last line in the same format as the others. Reply with only what follows 'Tagged:'."
MOST_TOKEN_IDS = 128  # vLLM's limit on `logprob_token_ids`

# A server fills in a penalty that a request leaves out: vLLM from the model's generation_config.json, llama.cpp from
# its flags. A tagged line must repeat its sentence, so any penalty biases it. OpenAI refuses names that it lacks.
NO_PENALTIES = {
    "vllm": {"repetition_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0},
    "llamacpp": {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0, "dry_multiplier": 0},
}


@dataclass(frozen=True)
class Completions:
    """/v1/completions, as vLLM and OpenAI serve it.

    With `text`, prompts are sent as text instead of token ids. A server that is `selective` scores the tokens that it
    is asked for, from its prefix cache. Otherwise a token beyond its list takes `echo`, which reads the prompt again.
    """

    client: Client
    model: str
    top: int
    penalties: Mapping[str, int]
    text: Tokenizer | None = None
    selective: bool = False

    def listing(self, prompt: Tokens, wanted: Tokens) -> tuple[Listing, int]:
        if self.selective and len(wanted) > MOST_TOKEN_IDS:
            first, first_cost = self.listing(prompt, wanted[:MOST_TOKEN_IDS])
            rest, rest_cost = self.listing(prompt, wanted[MOST_TOKEN_IDS:])
            return first | rest, first_cost + rest_cost
        options: dict[str, Any] = {"logprobs": self.top}
        selected = list(wanted) if self.selective else []
        if selected:
            options = {"logprobs": 1, "logprob_token_ids": selected}
        if not self.text:
            options["return_tokens_as_token_ids"] = True
        reply, cost = self._complete(prompt, max_tokens=1, **options)
        with expecting("log-probabilities", self.client):
            logprobs = reply["choices"][0]["logprobs"]
            chat_shaped = logprobs.get("content")
            entries = chat_shaped[0]["top_logprobs"] if chat_shaped else logprobs["top_logprobs"][0]
            listing = read_listing(entries, "token" if self.text else "id")
            return {token: listing[token] for token in selected} or listing, cost

    def logprob(self, prompt: Tokens, token: int) -> tuple[float, int]:
        if self.selective:
            listing, cost = self.listing(prompt, (token,))
            return listing[token], cost
        reply, cost = self._complete((*prompt, token), max_tokens=0, logprobs=1, echo=True)
        with expecting("echoed log-probabilities", self.client):
            # A server that ignores `echo` answers with its own next token instead.
            *_, last = echoed = reply["choices"][0]["logprobs"]["token_logprobs"]
            if len(echoed) != len(prompt) + 1:
                raise ValueError(echoed)
            return read_logprob(last), cost

    def write(self, prompt: Tokens, limit: int) -> tuple[str, int]:
        reply, cost = self._complete(prompt, max_tokens=limit, stop=["\n"])
        with expecting("text", self.client):
            return finished_choice(reply, limit)["text"].partition("\n")[0], cost

    def _complete(self, prompt: Tokens, **options: Any) -> tuple[dict[str, Any], int]:
        sent = self.text.decode(prompt) if self.text else list(prompt)
        body = {"model": self.model, "prompt": sent, "temperature": 0, **self.penalties, **options}
        reply, cost = self.client.pay(f"{self.client.base}/completions", body, len(prompt) + options["max_tokens"])
        if not self.text and 0 < ((reply.get("usage") or {}).get("prompt_tokens") or 0) < len(prompt):
            raise PromptTooLong  # the server cut the prompt in silence
        return reply, cost


@dataclass(frozen=True)
class Chat:
    """/v1/chat/completions. It can only write. Newer OpenAI models name the length limit otherwise."""

    client: Client
    model: str
    penalties: Mapping[str, int]
    text: Tokenizer
    limit_name: str = "max_tokens"

    def write(self, prompt: Tokens, limit: int) -> tuple[str, int]:
        content = f"{INSTRUCTION}\n\n{self.text.decode(prompt).lstrip()}"
        messages = [{"role": "user", "content": content}]
        body = {"model": self.model, "messages": messages, "temperature": 0, **self.penalties, self.limit_name: limit}
        reply, cost = self.client.pay(f"{self.client.base}/chat/completions", body, len(content.encode()) + limit)
        with expecting("text", self.client):
            choice = finished_choice(reply, limit)
            text = choice["message"]["content"] or ""
            if not text.strip() and choice.get("finish_reason") == "length":
                raise TagleakError(f"{self.model} used up its tokens before it answered. Turn its reasoning off.")
            return text.replace("Tagged:", "\n"), cost  # chat models like to repeat the prompt's last lines
