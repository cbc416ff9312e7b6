"""The demo's steps: an audit of a quiz, and then a tagger on a treebank. Each logs the command that does the same."""

import logging
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..audit import AuditSettings, audit
from ..core import Store, TagleakError, add_datasets, load_sentences
from ..core.db.history import record_run
from ..core.outputs import OutputFolder
from ..harness import EvalSettings, Protocol, evaluate, measure_effect
from ..models import ModelSpec
from ..reports import write_report
from .corpus import corpus_files
from .questions import leaked_questions, result_files

log = logging.getLogger(__name__)

MODEL = "EleutherAI/pythia-70m"
_WRITTEN = ("sample", "quiz", "made-up-results", "corpus", "audit", "report.html", "tagleak.duckdb")


def run_demo(folder: str | Path = "tagleak-demo", store: Store | None = None, with_model: bool = True) -> Path:
    """Build a corpus with planted leaks, audit a treebank and a quiz against it, and give the report's path.

    Args:
        folder: Where the datasets, the corpus and the report are written.
        store: The database. By default it is in the folder.
        with_model: Evaluate a small model on the treebank, if the `models` extra is installed. It is downloaded once.
    """
    folder = Path(folder)
    store = store or Store(folder / "tagleak.duckdb")
    output = OutputFolder(folder, "demo")
    if not output.written() and (taken := [name for name in _WRITTEN if (folder / name).exists()]):
        raise TagleakError(f"{folder} already has {taken[0]}, which the demo would write to. Choose another folder.")
    output.write(_packaged("treebank", "sample") | _packaged("quiz", "quiz"))
    with store.writer() as writer:
        record_run(writer, "demo", {"folder": folder})

    log.info("$ tagleak data add sample quiz")
    add_datasets(store, [folder / "sample", folder / "quiz"])
    train, test = (load_sentences(store, "sample", split) for split in ("train", "test"))
    items = [sentence.item for sentence in load_sentences(store, "quiz", "test") if sentence.item]
    output.write(corpus_files(train, test, leaked_questions(items)) | result_files(items))
    log.info("$ tagleak audit made-up-results --corpus default=corpus -o audit    # the demo made these results up")
    settings = AuditSettings(folder / "made-up-results", {"default": folder / "corpus"}, folder / "audit")
    if problems := audit(store, settings).problems:
        raise TagleakError(problems[0])

    if not (with_model and _evaluated_model(store)):
        _evaluate(store, "word-majority")
    return _report(store, output)


def _packaged(source: str, target: str) -> dict[str, bytes]:
    return {f"{target}/{path.name}": path.read_bytes() for path in Path(__file__).with_name(source).iterdir()}


def _report(store: Store, output: OutputFolder) -> Path:
    """The user may have written a report.html of their own since the last demo."""
    names = chain(["report.html"], (f"report-{number}.html" for number in count(2)))
    name = next(name for name in names if not output.file(name).is_taken())
    log.info("$ tagleak report -o %s", name)
    with TemporaryDirectory() as scratch:
        output.write({name: write_report(store, Path(scratch, name)).read_bytes()})
    return output.path / name


def _evaluated_model(store: Store) -> bool:
    if not (find_spec("torch") and find_spec("transformers")):
        log.info("The 'models' extra is not installed, so a baseline stands in for a language model.")
        return False
    try:
        _evaluate(store, MODEL)
    except TagleakError as error:
        log.warning("A baseline stands in for %s. %s", MODEL, error)
        return False
    return True


def _evaluate(store: Store, model: str) -> None:
    log.info("$ tagleak eval --model %s --dataset sample --task pos -k 5 --runs 2", model)
    evaluate(store, EvalSettings(ModelSpec(model), "sample", "pos", protocol=Protocol(k=5, runs=2)))
    log.info("$ tagleak effect --model %s --corpus default", model)
    measure_effect(store, model, "default")
