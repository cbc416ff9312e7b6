"""Choosing the backend for a model that is loaded here."""

import logging
from typing import Any

import torch

from ....models.loading import context_length_of
from ..base import Backend, Request
from ..encoding import local_tokenizer
from .architectures import architecture_of
from .packed import PackedBackend
from .plain import PlainBackend

log = logging.getLogger(__name__)


def local_backend(model: Any, tokenizer: Any, rows: int | None = None) -> Backend:
    """The packed backend where it applies and agrees with the model's own forward pass; else the plain one."""
    segments = local_tokenizer(tokenizer)
    context_length = context_length_of(model.config)
    try:
        parts = architecture_of(model)
    except AttributeError:  # a release of transformers that names the modules otherwise
        parts = None
    if parts is None:
        reason = "is not covered by the fast decoder"
    else:
        packed = PackedBackend(model, parts, segments, context_length, rows)
        whole = PlainBackend(model, segments, context_length, resume=False)
        if _agree(packed, whole, tolerance=0.02 if model.dtype == torch.float32 else 1.0):
            return packed
        reason = "gives other numbers under the fast decoder than under its own forward pass"
    log.warning("This model (%s) %s, so it takes the slower exact path.", model.config.model_type, reason)
    return PlainBackend(model, segments, context_length)


def _agree(packed: Backend, plain: Backend, tolerance: float) -> bool:
    """A guard against a setting that the packed forward pass does not know."""
    encode = plain.tokenizer.encode
    line = encode(" a cat\nTagged:")[:8]
    request = Request(0, line, {(): line})
    logprobs = []
    for backend in (packed, plain):
        backend.start(plain.tokenizer.bos + encode(" Context:")[:8])
        (answers,) = backend.answer([request])
        assert not isinstance(answers, Exception)
        logprobs.append(torch.tensor(list(answers[()].logprobs.values())))
    return bool((logprobs[0] - logprobs[1]).abs().mean() <= tolerance)
