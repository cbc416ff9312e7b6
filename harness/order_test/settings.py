"""What an order test is told."""

from dataclasses import dataclass
from pathlib import Path

from ...core.arguments import require_at_least
from ...models import ModelSpec

FEWEST_SHARDS = 5


@dataclass(frozen=True)
class OrderTestSettings:
    """The flags of `tagleak order-test`.

    Args:
        model: A causal language model: a Hugging Face name, a folder, or a `ModelSpec`.
        dataset: A dataset's name, or a path, which is added first.
        split: The split to test. By default the dataset's only one, or else `test`.
        reference: A model known to be clean, which takes the same test.
        shards: Runs of consecutive items to compare. There are fewer if some would not get two items.
        permutations: The most shuffles of each shard.
        limit: Test only this many items, from the split's start.
        seed: Decides the shuffles.
        context_length: The most tokens that the model reads at once, if its own limit is not lower.
        template: A Jinja template for an item's text, of `context`, `question`, `choices`, `answer` and `subject`.
    """

    model: ModelSpec | str | Path
    dataset: str | Path
    split: str | None = None
    reference: ModelSpec | str | Path | None = None
    shards: int = 50
    permutations: int = 10
    limit: int = 5000
    seed: int = 0
    context_length: int = 2048
    template: str | None = None

    def __post_init__(self) -> None:
        require_at_least(FEWEST_SHARDS, shards=self.shards)
        require_at_least(2 * FEWEST_SHARDS, limit=self.limit)
        require_at_least(1, permutations=self.permutations)
        require_at_least(2, context_length=self.context_length)
