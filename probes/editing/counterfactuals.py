"""Counterfactual edits: the change to a sentence's word vectors that makes a probe read a chosen parse."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam

from ..training.network import Probe
from ..trees import Heads, Trees

LEARNING_RATE = 1e-3
ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0}

# One sentence's edit [words, hidden] at each threshold; None where the threshold was not reached.
Edits = list[Tensor | None]


def descend(probe: Probe, vectors: Tensor, trees: Trees, thresholds: Sequence[float], max_steps: int) -> list[Edits]:
    """Run Adam on `vectors` [sentences, words, hidden], and keep each edit as its loss first falls below a threshold.

    Adam is elementwise and the losses are summed, so no sentence affects another. Its state is held here because a
    sentence that is finished leaves the batch, which torch's optimizer class cannot do.
    """
    limits = vectors.new_tensor(thresholds)
    found: list[Edits] = [[None] * len(thresholds) for _ in vectors]
    rows = torch.arange(len(vectors), device=vectors.device)
    waiting = torch.ones(len(vectors), len(thresholds), dtype=torch.bool, device=vectors.device)
    edit, mean, variance = (torch.zeros_like(vectors) for _ in range(3))
    steps, fused = torch.zeros((), device=vectors.device), vectors.device.type in ("cpu", "cuda")
    for _ in range(max_steps + 1):
        with torch.enable_grad():
            edited = (vectors + edit).requires_grad_()
            loss = probe.loss(edited.flatten(0, 1), trees)  # [sentences]
            (gradient,) = torch.autograd.grad(loss.sum(), edited)
        reached = waiting & (loss.unsqueeze(1) < limits)
        if reached.any():
            sentences = rows.tolist()
            for row, threshold in reached.nonzero().tolist():
                found[sentences[row]][threshold] = edit[row].clone()
            waiting &= ~reached
            going = waiting.any(1)
            if not going.any():
                break
            if not going.all():
                rows, waiting, trees = rows[going], waiting[going], trees.select(going)
                vectors, edit, mean, variance, gradient = (x[going] for x in (vectors, edit, mean, variance, gradient))
        adam(
            [edit],
            [gradient],
            [mean],
            [variance],
            [],
            [steps],
            fused=fused,
            lr=LEARNING_RATE,
            amsgrad=False,
            maximize=False,
            **ADAM,
        )
    return found


def counterfactual_edits(
    probe: Probe, vectors: Sequence[Tensor], parses: Sequence[Heads], thresholds: Sequence[float], max_steps: int
) -> list[Edits]:
    """Edit each sentence's vectors [words, hidden] towards its parse, which may go on beyond the last vector."""
    by_length = defaultdict(list)
    for index, words in enumerate(vectors):
        by_length[len(words)].append(index)
    found: dict[int, Edits] = {}
    for length, indices in by_length.items():
        stacked = torch.stack([vectors[index] for index in indices])
        trees = Trees.of([parses[index] for index in indices], stacked.device, seen=[length] * len(indices))
        found.update(zip(indices, descend(probe, stacked, trees, thresholds, max_steps), strict=True))
    return [found[index] for index in range(len(vectors))]


def random_edits(edits: Edits, seed: int) -> Edits:
    """The control: each word moves exactly as far as in `edits`, in a random direction."""
    generator = torch.Generator()
    controls: Edits = []
    for edit in edits:
        if edit is None:
            controls.append(None)
            continue
        # Seeded anew, so that a threshold's control is the same whichever other thresholds were asked for.
        noise = torch.randn(edit.shape, generator=generator.manual_seed(seed)).to(edit)
        controls.append(noise * edit.norm(dim=-1, keepdim=True) / noise.norm(dim=-1, keepdim=True))
    return controls
