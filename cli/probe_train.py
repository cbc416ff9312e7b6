"""tagleak probe train and redundancy: the commands that read a treebank."""

from pathlib import Path
from typing import Any

import click

from ..core.db.store import Store
from ..models import ModelSpec
from .options import db_option, format_option
from .probe_options import KIND, NETWORK, cache_option, model_option
from .probe_output import print_results

dataset_option = click.option("--dataset", required=True, help="A treebank: its name, or a path to add.")
limit_option = click.option("--limit", default=5000, show_default=True, help="The most train sentences to sample.")


def _layers(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[int | str, ...]:
    try:
        return tuple(value if value == "all" else int(value) for value in values)
    except ValueError as error:
        raise click.BadParameter("give one layer's number, or all. Repeat --layer for several.") from error


@click.command()
@model_option
@dataset_option
@click.option("--kind", "kinds", type=KIND, multiple=True, default=["distance"], show_default=True, help="Repeatable.")
@click.option(
    "--layer",
    "layers",
    multiple=True,
    callback=_layers,
    metavar="N|all",
    help="0 is the embeddings. Repeatable.  [default: the middle layer]",
)
@click.option(
    "--dropout",
    "dropouts",
    type=float,
    multiple=True,
    default=[0.0, 0.5],
    show_default=True,
    help="Dropout rate on the probe's input; 0 is the standard probe. Repeatable.",
)
@click.option("--seed", "seeds", type=int, multiple=True, default=[0], show_default=True, help="Repeatable.")
@click.option("--network", type=NETWORK, default="mlp", show_default=True, help="Two ReLU layers, or a linear map.")
@limit_option
@click.option("--eval-limit", type=int, help="The most sentences to sample from dev, and from test.  [default: all]")
@click.option("--epochs", default=100, show_default=True, help="The most epochs; training may stop sooner.")
@click.option("--baseline/--no-baseline", default=True, help="Also train a layer 0 probe to show beside the others.")
@cache_option
@format_option
@db_option
def train(
    store: Store, model: ModelSpec, dataset: str, cache: Path | None, output_format: str, **settings: Any
) -> None:
    """Train probes on a treebank, and score them.

    It trains one for each kind, layer, dropout rate and seed.

    \b
    Example:
      tagleak probe train --model distilbert/distilbert-base-cased-distilled-squad --dataset sample --epochs 5
    """
    from ..probes import Sweep, train_probes

    columns = (
        "kind layer dropout seed split uuas chain_uuas layer0_uuas root_accuracy chain_root_accuracy "
        "layer0_root_accuracy spearman chain_spearman layer0_spearman epochs"
    )
    print_results(train_probes(store, model, dataset, Sweep(**settings), cache=cache), output_format, columns)


@click.command()
@model_option
@dataset_option
@click.option("--layer", "layers", type=int, multiple=True, help="Repeatable.  [default: a third of the way up]")
@click.option("--seed", "seeds", type=int, multiple=True, default=range(5), help="Repeatable.  [default: 0 to 4]")
@limit_option
@cache_option
@format_option
@db_option
def redundancy(store: Store, model: ModelSpec, dataset: str, output_format: str, **settings: Any) -> None:
    """Test whether a layer holds its syntax twice.

    It asks whether both halves of the layer hold the same information on the depth of words in their tree.

    \b
    Example:
      tagleak probe redundancy --model distilbert/distilbert-base-cased-distilled-squad --dataset sample
    """
    from ..probes import measure_redundancy

    columns = "layer whole first_half second_half excess excess_low excess_high control_excess seeds redundant"
    print_results(measure_redundancy(store, model, dataset, **settings), output_format, columns)
