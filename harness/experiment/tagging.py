"""Tagging the user's own text. Nothing is stored."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from ...core.arguments import several
from ...core.db.store import Store
from ...core.progress import progress
from ...core.wording import caveats
from ..decoding.decoder import Tagged
from ..settings import EvalSettings
from .engines import Engines
from .evaluation import without_unused
from .plan import plan_supervision, resolve_datasets

log = logging.getLogger(__name__)

CLITIC = r"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))\b"
LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff]"  # with combining marks
WORD = re.compile(
    rf"""https?://\S*[\w/] | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+ | (?:[^\W\d_]\.){{2,}} | \d+(?:[.,:]\d+)+ | {CLITIC}
    | {LETTER}(?:(?!{CLITIC})(?:{LETTER}|[-'’](?=\w)))* | ([^\w\s])\1*""",
    re.VERBOSE,
)


def split_words(line: str) -> list[str]:
    """Words as English treebanks have them, roughly: punctuation and clitics stand apart."""
    return [match[0] for match in WORD.finditer(line)]


def tag_text(
    store: Store, settings: EvalSettings, sentences: Sequence[str | Sequence[str]]
) -> list[list[tuple[str, str | None]]]:
    """Each sentence's words with their labels, by the demonstrations of the settings' first run.

    None marks a word that got no label.

    Args:
        store: The database, which holds the demonstrations.
        settings: The model, the dataset and the prompt.
        sentences: Each is a list of words, or a string to split.
    """
    sentences = [split_words(one) if isinstance(one, str) else one for one in several(sentences)]
    settings = without_unused(replace(settings, protocol=replace(settings.protocol, runs=1)))
    supervision = plan_supervision(store, settings, *resolve_datasets(store, settings), set())
    results = [Tagged(())] * len(sentences)
    with Engines() as engines:
        engine = engines.open(settings)
        todo = {number: words for number, words in enumerate(sentences) if words}
        tagging = engine.tag(supervision, 0, settings.prompting, todo)
        with progress("Tagging", total=sum(map(len, sentences)), unit="words") as advance:
            for number, tagged in tagging:
                results[number] = tagged
                advance(len(tagged.labels))
    counts = {
        "shortened": sum(bool(one.dropped_demos) and not one.too_long for one in results),
        "too_long": sum(one.too_long for one in results),
        "format_errors": sum(one.format_error is not None for one in results),
        "uncertain_words": sum(one.uncertain_words for one in results),
    }
    for caveat in caveats(counts | {"sentences": len(todo), "words": sum(map(len, sentences))}):
        log.warning("%s", caveat)
    return [list(zip(words, one.labels, strict=True)) for words, one in zip(sentences, results, strict=True)]
