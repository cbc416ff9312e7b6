"""A model's tagged line. The first byte chooses the format. Then come the words, split at `|`, and the line."""

from tagleak.harness.decoding.generation import read_line
from tagleak.harness.prompts import DELIMITERS, PromptFormat
from tests.fuzz.sentence import POS, WORDS

GUIDES = ("tagleak.harness.decoding", "tagleak.harness.prompts")
PROMPTS = [*map(PromptFormat, DELIMITERS), PromptFormat(tags_only=True)]
NAMES = [*dict.fromkeys(POS), "proper noun", "proper", "PRP$", "1", "11"]


def check(data, folder):
    prompt = PROMPTS[data[0] % len(PROMPTS)]
    listed, _, line = data[1:].decode("utf-8", "replace").partition("\n")
    words = [word for word in listed.split("|") if word]
    names, error = read_line(line, words, NAMES, prompt)
    assert len(names) == len(words) and set(names) <= {None, *NAMES}
    assert None not in names[:error]
    assert all(name is None or name in " ".join(line.split()) for name in names)
    right = [NAMES[len(word) % len(NAMES)] for word in words]
    if words and (" " not in prompt.label("") or not any(" " in name or name == "proper" for name in right)):
        assert read_line(prompt.line(words, right), words, NAMES, prompt) == (right, None)
    return names


def seeds():
    return [bytes([n]) + f"{'|'.join(WORDS)}\n{p.line(WORDS, POS)}".encode() for n, p in enumerate(PROMPTS)]
