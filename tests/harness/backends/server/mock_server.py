"""A server on loopback that follows the documented replies of vLLM or of OpenAI, and fails on demand."""

import json
import re
import threading
import time
import zlib
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from scipy.special import log_softmax

from tagleak.core.tagsets import builtin_tagsets

KEY = "sk-test-0123456789"
PARTS = sorted({label[cut : cut + 2] for label in builtin_tagsets()["upos"] for cut in range(0, len(label) - 1, 2)})
VOCABULARY = ["<|endoftext|>", "\n", *PARTS, *map(chr, range(32, 127))]
IDS = {text: token for token, text in enumerate(VOCABULARY)}
SPLIT = re.compile("|".join(map(re.escape, VOCABULARY)))


def encode(text):
    return [IDS[piece] for piece in SPLIT.findall(text)]


def decode(tokens):
    return "".join(VOCABULARY[token] for token in tokens)


@lru_cache(maxsize=4096)
def logprobs(tokens):
    """A toy model: noise that depends on the whole prompt, and a liking for what followed the last token before."""
    logits = np.random.default_rng(zlib.crc32(bytes(tokens))).normal(size=len(VOCABULARY))
    logits[[after for before, after in zip(tokens, tokens[1:], strict=False) if before == tokens[-1]]] += 4  # noqa: RUF007
    return log_softmax(logits)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.do_POST()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        status, reply, headers = self.server.respond(self.path, body, self.headers.get("authorization"))
        if status is None:
            self.close_connection = True
            return
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def error(status, message, **headers):
    return status, {"error": {"message": message, "type": "invalid_request_error"}}, headers


class MockServer(ThreadingHTTPServer):
    """`faults` maps the number of a completion request to a reply, or to a function that changes the true one."""

    def __init__(
        self, kind="vllm", *, echo=True, selective=False, lists=20, window=None, chat_only=False, write=None, delay=0.0
    ):
        super().__init__(("127.0.0.1", 0), Handler)
        self.kind, self.echo, self.lists, self.context_length, self.chat_only = kind, echo, lists, window, chat_only
        self.selective, self.write, self.delay = selective, write, delay
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.faults, self.requests, self.times = {}, [], []
        self.tokens = self.active = self.most_active = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that has timed out closes its connection first."""

    def respond(self, path, body, authorization):
        if authorization != f"Bearer {KEY}":
            return error(401, f"Incorrect API key provided: {authorization}")
        if path == "/v1/models":
            return 200, {"object": "list", "data": [{"id": "toy", "object": "model", "owned_by": self.kind}]}, {}
        if self.kind == "vllm" and path == "/tokenize":
            return 200, {"tokens": encode(body["prompt"])}, {}
        if self.kind == "vllm" and path == "/detokenize":
            return 200, {"prompt": decode(body["tokens"])}, {}
        if path not in ("/v1/chat/completions", *(() if self.chat_only else ("/v1/completions",))):
            return error(404, "Not found")
        with self.lock:
            fault = self.faults.get(len(self.requests))
            self.requests.append(body)
            self.times.append(time.monotonic())
            self.active += 1
            self.most_active = max(self.most_active, self.active)
        time.sleep(self.delay)
        reply = fault if isinstance(fault, tuple) else self.complete(body)
        with self.lock:
            self.active -= 1
        return (200, fault(reply[1]), {}) if callable(fault) else reply

    def complete(self, body):
        prompt = body["messages"][-1]["content"] if "messages" in body else body["prompt"]
        tokens = tuple(encode(prompt) if isinstance(prompt, str) else prompt)
        if self.context_length and len(tokens) > self.context_length:
            return error(400, f"This model's maximum context length is {self.context_length} tokens.")
        if "messages" in body and "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if body.get("logprobs", 0) > self.lists > 0:
            return error(400, f"logprobs must be at most {self.lists}.")
        if len(body.get("logprob_token_ids", ())) > 128:
            return error(400, "logprob_token_ids must have at most 128 entries.")
        if self.kind == "openai" and "repetition_penalty" in body:
            return error(400, "Unrecognized request argument supplied: repetition_penalty")
        choice = {"index": 0, "finish_reason": "stop", "logprobs": None, "text": ""}
        if "logprobs" not in body:
            text = self.write(decode(tokens).rpartition("Context: ")[2].partition("\n")[0].split())
            if self.kind == "vllm" and body.get("repetition_penalty", 1.05) != 1:  # from generation_config.json
                text = "Something else."
            choice |= {"message": {"role": "assistant", "content": text}} if "messages" in body else {"text": text}
        elif self.echo and body.get("echo"):
            # Only the last is read; the others need only be there.
            choice["logprobs"] = {
                "token_logprobs": [None, *[-1.0] * (len(tokens) - 2), logprobs(tokens[:-1])[tokens[-1]]]
            }
        elif self.lists:
            values = logprobs(tokens)
            as_ids = self.kind == "vllm" and body.get("return_tokens_as_token_ids")
            listed = np.argsort(-values)[: body["logprobs"]]
            if self.selective and body.get("logprob_token_ids"):
                listed = [listed[0], *body["logprob_token_ids"]]
            top = {f"token_id:{t}" if as_ids else VOCABULARY[t]: values[t] for t in listed}
            choice["logprobs"] = {"tokens": list(top)[:1], "token_logprobs": [values.max()], "top_logprobs": [top]}
        written = min(1, body.get("max_tokens", 1))
        with self.lock:
            self.tokens += len(tokens) + written
        return 200, {"choices": [choice], "usage": {"prompt_tokens": len(tokens), "completion_tokens": written}}, {}
