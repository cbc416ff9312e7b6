"""The manual's commands work. `sh` blocks run as they stand in the demo's folder, and print what the manual shows."""

import importlib
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from tagleak.cli.main import main
from tagleak.core import Store
from tagleak.demo import run_demo
from tagleak.sql import catalog

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
CODE = "\n".join(re.findall(r"```.*?```|`[^`]+`", MANUAL, re.DOTALL))
EXAMPLE = re.compile(r"^```sh\n(.*?)^```(?:\n\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page, language):
    lines = "".join(blocks(page, language)).replace("\\\n", " ").splitlines()
    lines = [line.removeprefix("$ ") for line in lines]
    return [shlex.split(line.partition(" | ")[0], comments=True)[1:] for line in lines if line.startswith("tagleak ")]


def run_block(block, monkeypatch):
    """All that a block prints. tagleak runs in this process, which saves its start-up."""
    printed = ""
    for line in block.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "export":
            monkeypatch.setenv(*arguments[0].split("="))
        elif program == "tagleak":
            redirected = arguments[-2:-1] == [">"]
            result = CliRunner().invoke(main, arguments[:-2] if redirected else arguments)
            assert result.exit_code == 0, (line, result.output)
            if redirected:
                Path(arguments[-1]).write_text(result.stdout)
            printed += result.stderr if redirected else result.output
        else:
            line = re.sub("^python", shlex.quote(sys.executable), line)
            printed += subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout
    return printed


def missing_lines(shown, printed):
    """The lines of the manual that were not printed. `…` stands for any text."""
    patterns = {line: ".*".join(map(re.escape, line.split("…"))) for line in shown.splitlines()}
    return [line for line, pattern in patterns.items() if not re.search(f"^{pattern} *$", printed, re.MULTILINE)]


def tree(command, path=()):
    """A command and all those under it, each with the words that lead to it."""
    context = click.Context(command)
    names = command.list_commands(context) if isinstance(command, click.Group) else []
    return [
        (path, command),
        *(one for name in names for one in tree(command.get_command(context, name), (*path, name))),
    ]


def leaves(command):
    """The commands that can be run, which `review` can though it has others under it."""
    return [(path, one) for path, one in tree(command) if getattr(one, "invoke_without_command", True)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run_demo(folder, with_model=False)
    return folder


def test_the_demo_finds_what_it_planted(demo):
    store = Store(demo / "tagleak.duckdb")
    query = "SELECT count(DISTINCT document) AS documents FROM exposure JOIN sentences USING (dataset, split, position)"
    for level, documents in (("labelled", 6), ("annotated", 3), ("text", 3), ("clean", 12)):
        assert store.query(f"{query} WHERE split = 'test' AND task = 'pos' AND level = ?", [level]) == [
            {"documents": documents}
        ]
    quiz = store.query("SELECT level FROM exposure WHERE dataset = 'quiz' ORDER BY position")
    assert [row["level"] for row in quiz] == ["labelled", "text", "clean", "clean"] * 10
    assert store.query("FROM leak_effect WHERE level = 'exposed' AND gap_low IS NOT NULL")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page, "sh")], ids=lambda page: page.name)
def test_examples_run(page, demo, tmp_path, monkeypatch):
    monkeypatch.delenv("TAGLEAK_DB", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(demo)
    shutil.copy("tagleak.duckdb", tmp_path)  # its shards are known by their absolute paths, so the folder must stay
    try:
        for block, shown in EXAMPLE.findall(page.read_text()):
            printed = run_block(block, monkeypatch)
            assert missing_lines(shown, printed) == [], f"{block}prints:\n{printed}"
    finally:
        shutil.copy(tmp_path / "tagleak.duckdb", demo)


def test_the_python_example_runs(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "copy"))
    exec(blocks(ROOT / "docs" / "python.md", "python")[0], {})
    assert Path("audit.html").exists()


def test_other_examples_use_real_commands_and_flags():
    known = dict(leaves(main))
    for arguments in (arguments for page in PAGES for arguments in commands(page, "(?:console|bash)")):
        command = known.get(tuple(arguments[:2])) or known[tuple(arguments[:1])]
        flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        assert {word.partition("=")[0] for word in arguments if re.match("--?[a-z]", word)} <= flags, arguments


def test_each_help_has_an_example_that_parses(demo, monkeypatch):
    monkeypatch.chdir(demo)  # where the files that the examples name are
    known = dict(leaves(main))
    for path, _ in tree(main):
        shown = CliRunner().invoke(main, [*path, "--help"]).output
        examples = [
            shlex.split(line) for line in re.findall(r"^ +(?:echo .* \| )?tagleak (?!\[)(.*)", shown, re.MULTILINE)
        ]
        assert any(tuple(words[: len(path)]) == path for words in examples), f"tagleak {' '.join(path)} has no example"
        for words in examples:
            depth = 2 if tuple(words[:2]) in known else 1
            known[tuple(words[:depth])].make_context(" ".join(words[:depth]), words[depth:])


def test_everything_public_is_documented():
    for path, command in leaves(main):
        assert command.help and re.search(rf"tagleak {' '.join(path)}(?![\w-])", CODE), path
        assert [option.name for option in command.params if isinstance(option, click.Option) and not option.help] == []
    scripts = catalog.scripts("views") + catalog.scripts("queries")
    assert [script.name for script in scripts if not re.search(rf"`{script.name}`|sql {script.name}\b", MANUAL)] == []


def test_the_python_page_lists_exactly_the_public_interface():
    sections = re.split(r"^## `(tagleak\.\w+)`", (ROOT / "docs" / "python.md").read_text(), flags=re.MULTILINE)[1:]
    listed = dict(zip(sections[::2], sections[1::2], strict=True))
    for package in (path.parent.name for path in ROOT.glob("*/py.typed")):
        module = importlib.import_module(f"tagleak.{package}")
        cells = re.findall(r"^\| (`.*?) \|", listed.get(module.__name__, ""), re.MULTILINE)
        assert sorted(re.findall(r"`(\w+)", " ".join(cells))) == sorted(module.__all__), package
        functions = filter(inspect.isfunction, (getattr(module, name) for name in module.__all__))
        assert all(function.__doc__ for function in functions)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken, "\n".join(broken)
