"""The text that the model reads for each item."""

import json
from collections.abc import Sequence
from typing import Any

from ...core.errors import SettingsError
from ...core.sentences import Sentence

ITEM_TEMPLATE = "{{ [context, question, choices | join('\\n'), answer] | select | join('\\n') }}\n\n"
SENTENCE_TEMPLATE = "{{ question }}\n"


def item_texts(sentences: Sequence[Sentence], template: str) -> list[str]:
    """Each item as the template writes it, ending in a line break."""
    from jinja2 import StrictUndefined, TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
    environment.filters["tojson"] = json.dumps  # Jinja's own escapes for HTML, which no benchmark file does
    try:
        render = environment.from_string(template if template.endswith("\n") else template + "\n").render
        texts = [render(_fields(sentence)) for sentence in sentences]
    except (TemplateError, TypeError) as error:
        known = ", ".join(_fields(sentences[0]))
        raise SettingsError(f"--template cannot be used: {error}. Its fields are: {known}.") from error
    if len(set(texts)) == 1:
        raise SettingsError("Every item has the same text. A --template needs a field, such as {{ question }}.")
    return texts


def _fields(sentence: Sentence) -> dict[str, Any]:
    item = sentence.as_item()
    return {
        "context": item.context or "",
        "question": "\n".join(item.texts),
        "choices": item.choices,
        "answer": item.solution or next(filter(None, item.answers), ""),
        "subject": item.subject or "",
    }
