"""Looking up one string."""

from dataclasses import dataclass
from pathlib import Path

from ...core.db.store import Row
from ...core.errors import SettingsError
from .index import PASSAGE_TOKENS
from .opening import open_index
from .passages import SOURCE, record_of
from .settings import LookupSettings

_CONTEXT = 60  # characters on each side


@dataclass(frozen=True)
class TextCount:
    """How often an index holds a string, what exactly was `counted`, and some hits: their line, source and context."""

    text: str
    count: int
    counted: str
    contexts: list[Row]


def lookup_text(settings: LookupSettings | str | Path, text: str) -> TextCount:
    """Count one string in an index, and fetch some of its contexts. Nothing is stored.

    Args:
        settings: The index, alone or with settings. `max_documents` is the most contexts.
        text: The string. It is taken as it stands, so AND and OR are words.
    """
    settings = settings if isinstance(settings, LookupSettings) else LookupSettings(settings)
    if not text:
        raise SettingsError("--text needs a string.")
    index = open_index(settings, "This text is")
    if text[0].isspace() and not index.finds_tabs:
        raise SettingsError("This server puts a space before every query. Give --tokenizer, or start with a word.")
    hits = index.find(text)
    contexts = []
    tokens = min(2 * (len(text.encode()) + _CONTEXT), PASSAGE_TOKENS)
    for passage in index.passages(hits, settings.max_documents, tokens):
        at = max(passage.text.rfind(text, 0, len(passage.text) // 2 + len(text) + 1), passage.text.find(text))
        context = passage.text[max(at - _CONTEXT, 0) : at + len(text) + _CONTEXT]
        contexts.append(
            {"line": passage.document + 1, "source": record_of(passage.metadata).get(SOURCE), "context": context}
        )
    return TextCount(text, hits.count, index.counted, contexts)
