"""Real infini-gram indexes, and a server on loopback that wraps the real engine as the hosted service does."""

import json
import random
import resource
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from http.server import BaseHTTPRequestHandler
from itertools import accumulate, pairwise
from types import SimpleNamespace

import numpy as np

from tests.servers import serving

NAME = "v4_test"
FAULTS = ("error", "status", "html", "keyless", "dropped")


def build(data, folder, *flags):
    """Index a folder of JSON lines with infini-gram's own command."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    command = ["-m", "infini_gram.indexing", "--data_dir", data, "--save_dir", folder, "--mem", 1, "--cpus", 1]
    subprocess.run([sys.executable, *map(str, [*command, "--ulimit", limit, *flags])], check=True, capture_output=True)
    return folder


def build_of_tokens(texts, tokenizer, folder, shards=2):
    """That command knows three tokenizers by name, but builds the table for any tokens that it finds in place."""
    folder.mkdir()
    for shard in range(shards):
        documents = [[65535, *tokenizer.encode(text, add_special_tokens=False).ids] for text in texts[shard::shards]]
        np.concatenate(documents).astype("<u2").tofile(folder / f"tokenized.{shard}")
        np.array([0, *accumulate(2 * len(d) for d in documents[:-1])], "<u8").tofile(folder / f"offset.{shard}")
    return build(folder, folder, "--shards", shards)


class Service:
    def __init__(self, folder, tokenizer):
        from infini_gram.engine import InfiniGramEngine

        width = {"token_dtype": "u16"} if tokenizer else {"token_dtype": "u8", "vocab_size": 255}
        with chdir(folder):
            self.engine, self.tokenizer = InfiniGramEngine(".", 0, **width), tokenizer

    def encode(self, text):
        if not self.tokenizer:
            return list(text.encode())
        if self.tokenizer.token_to_id("▁") is None:
            return self.tokenizer.encode(text and f" {text}", add_special_tokens=False).ids
        tokens = self.tokenizer.encode(text, add_special_tokens=False).ids
        return tokens[tokens[:1] == [self.tokenizer.token_to_id("▁")] :]

    def decode(self, tokens):
        return self.tokenizer.decode(tokens) if self.tokenizer else bytes(tokens).decode(errors="replace")

    def answer(self, request):
        text = request.get("query", "")
        tokens = request.get("query_ids") or self.encode(text)
        if request["index"] != NAME:
            return 400, {"error": f"Invalid index: {request['index']}"}
        if len(text) > 1000 or len(tokens) > 500 or " AND " in text or " OR " in text:
            return 200, {"error": "Please limit your input, and use no operator"}
        if request["query_type"] == "find":
            reply = self.engine.find(tokens)
        else:
            reply = self.engine.get_doc_by_rank(request["s"], request["rank"], request["max_disp_len"])
            found = reply["token_ids"]
            cuts = [0, reply["needle_offset"], reply["needle_offset"] + len(tokens), None] if tokens else [0, None]
            reply["spans"] = [(self.decode(found[a:b]), None) for a, b in pairwise(cuts)]
        pieces = [self.tokenizer.id_to_token(token) if self.tokenizer else chr(token) for token in tokens]
        return 200, reply | {"token_ids": tokens, "tokens": pieces}


class MiniService(Service):
    """infini-gram mini's requests and replies, from an index of bytes."""

    def answer(self, request):
        if "query" not in request:
            return 400, {"error": "[Flask] Missing required field: 'query'"}
        if request["query_type"] == "find":
            return 200, self.engine.find(self.encode(request["query"]))
        if request.keys() != {"index", "query_type", "query", "s", "rank", "max_ctx_len"}:
            return 500, {"error": "[Flask] Internal server error: unexpected keyword argument"}
        whole = self.engine.get_doc_by_rank(request["s"], request["rank"], 200_000)
        hit, around = whole["needle_offset"], request["max_ctx_len"]
        try:
            text = bytes(whole["token_ids"][max(hit - around, 0) : hit + len(request["query"]) + around]).decode()
        except UnicodeDecodeError:
            return 200, {"error": "Failed to decode document text with UTF-8."}
        return 200, {"doc_ix": whole["doc_ix"], "metadata": whole["metadata"], "text": text, "spans": [(text, None)]}


@contextmanager
def index_server(folder, tokenizer=None, kind=Service):
    """Yields its `url`, the `times` of its requests, and `fails`, which says by a request's number whether it fails."""
    service, draw = kind(folder, tokenizer), random.Random(0)
    server = SimpleNamespace(times=[], fails=lambda number: False, faults=FAULTS)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.times.append(time.monotonic())
            fault = server.fails(len(server.times)) and draw.choice(server.faults)
            if fault == "dropped":
                return
            status, reply = {
                "error": (200, {"error": "Internal error", "cnt": 0, "segment_by_shard": []}),
                "status": (500, {"error": "Internal error"}),
                "html": (502, "<html>"),
                "keyless": (200, {}),
                "refusal": (400, {"error": "Not now"}),
                "wait": (429, {"message": "Too Many Requests"}),
            }.get(fault) or service.answer(request)
            body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            if fault == "wait":
                self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with serving(Handler) as server.url:
        yield server


def found_rows(store, corpus, *ignored):
    """What a lookup stored, but for the names of the corpus and the index."""
    views = ("overlap", "exposure", "found_sentences", "label_frequency", "lookups")
    return {
        view: sorted(
            repr({key: value for key, value in row.items() if key not in ("corpus", "shard", *ignored)})
            for row in store.query(f"FROM {view} WHERE corpus = ?", [corpus])
        )
        for view in views
    }
