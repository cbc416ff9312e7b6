"""What the names of a record's fields say about them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

TEXT_FIELDS = ("text", "raw_content", "content")
SUBSET_FIELDS = ("meta.pile_set_name", "meta.redpajama_set_name", "source")
URL_FIELDS = ("url", "meta.url", "metadata.url", "metadata.WARC-Target-URI")

_TURNS = "messages conversations conversation dialogue dialog turns chat contents"
_REPLIES = "response responses reply completion generation gpt bot"
# In the order in which they are spoken, which a file with sorted keys has lost.
_PARTS = (
    "system system_prompt history",
    "instruction",
    f"context passage prompt question query problem input inputs human tokens {_TURNS}",
    "choices options endings",
    f"output outputs {_REPLIES} target targets tgt gt answer answers solution chosen",
    "rejected ner_tags pos_tags upos entities spans labels",
)
_RANKS = {name: rank for rank, names in enumerate(_PARTS) for name in names.split()}
# Web corpora have these too.
_AMBIGUOUS = {"system", "history", "context", "query", "options", "target", "labels", "generation", "bot"}
_ANSWER = re.compile(r"answer|correct|chosen|rejected|distractor|choices|options|endings|^(gold|label|target|key)$")
_MAY_BE_ANSWER = re.compile(
    r"label|target|truth|gold|solution|expected|reference|verdict|result|(^|_)(gt|ans|pred|prediction|class)$|"
    r"^(a|y|choice|option|outputs?|responses?|reply|completion)$|_tags$"
)
_METADATA = re.compile(
    r"(^|[_-])(ids?|idx|index|uuid|hash|url|uri|path|date|timestamp|source|dataset|split|subset|lang|language|model)$|"
    r"^(meta|metadata|role|from|speaker|type|category|license|attention_mask|embeddings?|(image|audio|video)s?)$"
)


@dataclass(frozen=True)
class Meaning:
    marks_exchange: bool  # a record that has it has several texts
    holds_turns: bool
    is_prose: bool  # its value is text, even where it is one word
    is_answer: bool  # its name says what its value is, as `answer` and `rejected` do
    may_be_answer: bool  # so its value is searched even if it is a number or a flag
    is_metadata: bool


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    key = name.strip().lower()
    is_answer = bool(_ANSWER.search(key))
    return Meaning(
        marks_exchange=key in _RANKS and key not in _AMBIGUOUS,
        holds_turns=key in (*_TURNS.split(), "history", "content", "parts"),
        is_prose=not is_answer and key in (*_RANKS, *TEXT_FIELDS, "value", "parts"),
        is_answer=is_answer,
        may_be_answer=is_answer or bool(_MAY_BE_ANSWER.search(key)),
        is_metadata=not is_answer and bool(_METADATA.search(key)),
    )


def holds_text(name: str) -> bool:
    """Whether a field of this name makes its record a document."""
    return name.strip().lower() in TEXT_FIELDS or meaning(name).marks_exchange


@lru_cache(maxsize=1024)
def in_spoken_order(names: tuple[str, ...]) -> list[str]:
    """A field of an unknown kind stays behind the one that it follows."""
    ranks, rank = {}, 0
    for name in names:
        ranks[name] = rank = _RANKS.get(name.strip().lower(), rank)
    return sorted(ranks, key=ranks.__getitem__)


def field_names(record: Mapping[str, Any]) -> list[str]:
    """The names that `field_value` takes, two levels deep."""
    nested = {key: [f"{key}.{inner}" for inner in value] for key, value in record.items() if isinstance(value, Mapping)}
    return [name for key in record for name in nested.get(key) or [key]]
