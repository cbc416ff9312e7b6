"""What explains a prompting score. An analysis appears when its runs exist, and otherwise gives their command."""

from collections.abc import Callable
from dataclasses import dataclass

from ....core.db.store import Row, Store
from ....core.sentences import ANSWER
from ....core.tagsets import LABEL_SETS
from ...blocks import Block, Command, Heading, Section, Text
from .commands import eval_command
from .confusions import confusion_agreement, confusion_matrices
from .demonstration_sets import by_demonstrations
from .label_sets import label_set_differences, shuffled_errors
from .score_curves import by_k, by_size
from .seen_labels import seen_labels


@dataclass(frozen=True)
class Analysis:
    title: str
    blocks: Callable[[Store], list[Block]]
    needs: str
    flags: str  # of the eval command that makes its runs; {k} is that of an existing experiment
    model: str | None = None


_ALL_LABEL_SETS = " ".join(f"--label-set {name}" for name in LABEL_SETS)
ANALYSES = (
    Analysis("Score by model size", by_size, "models of two sizes on one sample", "-k {k}", "ANOTHER_MODEL"),
    Analysis("Score by k", by_k, "two values of k on one sample", "-k 0 -k 1 -k 5 -k {k}"),
    Analysis("Score by demonstration set", by_demonstrations, "two runs or more", "-k {k} --runs 5"),
    Analysis("Confusion matrices", confusion_matrices, "a finished experiment", "-k {k}"),
    Analysis("Agreement of errors between runs", confusion_agreement, "two runs or more", "-k {k} --runs 5"),
    Analysis("Seen and unseen labels", seen_labels, "runs that leave some labels out", "-k 1 -k 3"),
    Analysis("Label sets", label_set_differences, "two label sets, with all else equal", f"-k {{k}} {_ALL_LABEL_SETS}"),
    Analysis("Errors under shuffled labels", shuffled_errors, "the shuffled label set", f"-k {{k}} {_ALL_LABEL_SETS}"),
)


def section(store: Store) -> Section | None:
    headlines = [row for row in store.run("reads/headline_experiments") if row["task"] != ANSWER]
    if not headlines:
        return None
    prompted = next((row for row in headlines if row["prompted"]), None)
    blocks: list[Block] = []
    missing: list[Block] = []
    for analysis in ANALYSES:
        if found := analysis.blocks(store):
            blocks += [Heading(analysis.title), *found]
        else:
            missing += [Text(f"Needs {analysis.needs}.", lead=f"{analysis.title}."), _command(analysis, prompted)]
    if prompted and _lacks_baselines(store, prompted):
        command = Command(eval_command(prompted, "--model word-majority", "majority"))
        missing += [Text("They are drawn beside the scores of the same sample.", lead="Baselines."), command]
    return Section(
        "analyses", "What explains the score", blocks + ([Heading("Not run yet"), *missing] if missing else [])
    )


def _command(analysis: Analysis, like: Row | None) -> Command:
    if like is None:
        flags = analysis.flags.format(k=10)
        return Command(f"tagleak eval --model {analysis.model or 'MODEL'} --dataset DATASET --task TASK {flags}")
    flags = analysis.flags.format(k=like["k"] or 10)
    # The experiment's own k may be in the list already.
    return Command(eval_command(like, "-" + " -".join(dict.fromkeys(flags[1:].split(" -"))), analysis.model))


def _lacks_baselines(store: Store, headline: Row) -> bool:
    row = next(row for row in store.run("queries/score-by-k") if row["protocol"] == headline["protocol"])
    return row["majority"] is None or row["word_majority"] is None
