"""The sharded likelihood comparison: how much likelier a run of items is in its own order than shuffled."""

import math
import random
from collections.abc import Sequence
from statistics import fmean

from ...core.errors import TagleakError
from ...models.loading import LoadedModel
from ...models.words import start_tokens


def shuffles(size: int, most: int, seed: str) -> list[tuple[int, ...]]:
    """Distinct random orders other than the given one. A short shard has few, and none is scored twice."""
    draw, orders = random.Random(seed), dict.fromkeys([tuple(range(size))])
    while len(orders) < min(most + 1, math.factorial(size)):
        orders[tuple(draw.sample(range(size), size))] = None
    return list(orders)[1:]


def shard_gain(model: LoadedModel, texts: Sequence[str], orders: Sequence[Sequence[int]], context_length: int) -> float:
    """The log-likelihood of the texts as they stand, less its mean over some other orders."""
    tokenizer = model.tokenizer
    # Items are tokenised one by one, so that every order has the very same tokens.
    items = tokenizer(list(texts), add_special_tokens=False, verbose=False).input_ids
    start = list(start_tokens(tokenizer))
    published, *shuffled = (
        log_likelihood(model, start + [token for number in order for token in items[number]], context_length)
        for order in (range(len(items)), *orders)
    )
    if not math.isfinite(gain := published - fmean(shuffled)):
        raise TagleakError(f"{model.identity.name} overflows in {model.identity.dtype}. Try --dtype fp32.")
    return gain


def log_likelihood(model: LoadedModel, tokens: Sequence[int], context_length: int) -> float:
    """Of every token but the first. A long text is read in windows that overlap by half."""
    import torch

    total, scored = 0.0, 0
    sequence = torch.tensor(tokens, device=model.device)
    inputs, targets = sequence[:-1], sequence[1:]
    while scored < len(targets):
        first = max(scored - context_length // 2, 0)
        stop = first + context_length
        with torch.inference_mode():
            logits = model.model(inputs[None, first:stop], use_cache=False).logits[0]  # (tokens, vocabulary)
            new = logits[scored - first :].float()
            total -= torch.nn.functional.cross_entropy(new, targets[scored:stop].to(new.device), reduction="sum").item()
        scored = stop
    return total


def p_value(gains: Sequence[float]) -> float:
    """A one-sided t-test of the shards' gains against zero. A model that is blind to order gets 1."""
    from scipy.stats import ttest_1samp

    return float(ttest_1samp(gains, 0, alternative="greater").pvalue) if any(gains) else 1.0
