"""What a program that follows the manual may depend on, as a line for each thing."""

import importlib
import inspect
import re

from tagleak.cli.main import main
from tagleak.sql import catalog
from tests.project.test_docs import ROOT, leaves


def interface():
    """All that today's code offers, whether the manual shows it or not."""
    lines = [f"query {query.name} {name}" for query in catalog.scripts("queries") for name in ("", *query.parameters)]
    for path, command in leaves(main):
        flags = [flag for option in command.params for flag in option.opts + option.secondary_opts if flag[0] == "-"]
        lines += [f"command {' '.join(path)} {flag}" for flag in ("", *flags)]
    for package in sorted(path.parent.name for path in ROOT.glob("*/py.typed")):
        module = importlib.import_module(f"tagleak.{package}")
        for name in module.__all__:
            fields = inspect.signature(getattr(module, name)).parameters if is_settings(name) else ()
            lines += [f"python {module.__name__}.{name} {field}" for field in ("", *fields)]
    return [line.strip() for line in lines]


def is_settings(name):
    return name.endswith("Settings") or name in ("ModelSpec", "Protocol", "Prompting", "Sweep", "Selection", "Descent")


def is_shown(line, manual):
    """Commands, queries and public names are all in the manual. Their flags, parameters and fields may not be."""
    kind, *_, last = words = line.split()
    if kind == "command":
        return not last.startswith("-") or names_flag(manual, last)
    if len(words) == 2:
        return True
    if kind == "query":
        return f"-p {last}=" in manual
    flag = "--" + last.replace("_", "-")  # a field is named after its flag, in the plural if that can be repeated
    return names_flag(manual, flag) or names_flag(manual, flag.removesuffix("s")) or f"({last}=" in manual


def names_flag(manual, flag):
    return bool(re.search(rf"(?<![\w-]){flag}(?![\w-])", manual))
