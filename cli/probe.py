"""tagleak probe: structural probes, and the tests that are made with them."""

import click

from . import probe_edit, probe_files, probe_train


@click.group("probe")
def command() -> None:
    """Test whether a model uses the syntax that it encodes.

    Train probes on a treebank first; then intervene or inject edits the model's vectors through them.

    \b
    Examples:
      tagleak probe suites
      tagleak probe train --model distilbert/distilbert-base-cased-distilled-squad --dataset sample
    """


for subcommand in (
    probe_train.train,
    probe_train.redundancy,
    probe_edit.intervene,
    probe_edit.inject,
    probe_files.suites,
    probe_files.cache,
):
    command.add_command(subcommand)
