"""Probe suites."""

from pathlib import Path

from tagleak.probes.suites.suite import load_suite
from tests.probes.plain import is_tree

GUIDES = ("tagleak.probes.suites",)


def check(data, folder):
    (folder / "suite.toml").write_bytes(data)
    prompts = load_suite(folder / "suite.toml").prompts(limit=5).values()
    for prompt in prompts:
        assert all(len(heads) >= len(prompt.words) > 0 and is_tree(heads) for heads in prompt.parses)
    return [prompt.parses for prompt in prompts]


def seeds():
    files = (Path(__file__).parents[2] / "probes" / "suites").glob("*.toml")
    # Two words in a list are enough, and keep the number of prompts small.
    return [b"\n".join(map(_shortened, file.read_bytes().split(b"\n"))) for file in sorted(files)]


def _shortened(line):
    is_word_list = b' = ["' in line and line.endswith(b"]") and not line.startswith(b"outcome")
    return line.partition(b",")[0].rstrip(b"]") + b"]" if is_word_list else line
