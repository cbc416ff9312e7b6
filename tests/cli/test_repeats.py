"""No value of a flag is dropped."""

import click
import pytest

from tagleak.cli.main import main
from tests.project.test_docs import leaves


@pytest.mark.parametrize("path", [path for path, _ in leaves(main)], ids=" ".join)
def test_a_flag_given_twice_is_repeatable_or_a_usage_error(path, cli, store):
    options = [one for one in dict(leaves(main))[path].params if isinstance(one, click.Option) and not one.multiple]
    assert options
    for option in options:
        flags = option.opts + option.secondary_opts
        values = [] if option.is_flag else ["1"] * option.nargs
        output = cli(*path, flags[0], *values, flags[-1], *values, status=2).stderr
        assert f"{' / '.join(flags)} is given 2 times" in output and f"tagleak {' '.join(path)} " in output
    assert not store.path.exists()


def test_each_way_to_write_a_flag_counts(cli):
    assert "-o / --output is given 2 times" in cli("report", "-oa.html", "--output=b.html", status=2).stderr


def test_a_value_that_looks_like_a_flag_is_no_repeat(cli, treebank):
    cli("data", "add", treebank)
    assert cli.json("sql", "SELECT $a AS a, $b AS b", "-p", "a=--format", "-p", "b=x=y") == [
        {"a": "--format", "b": "x=y"}
    ]
    assert cli("sql", "--format", "csv", "--", "--format\nSELECT 1 AS one").stdout.split() == ["one", "1"]


def test_a_name_takes_one_value(cli):
    assert "'a' is given twice" in cli("sql", "SELECT $a", "-p", "a=1", "-p", "a=2", status=2).stderr
    assert "write NAME=VALUE" in cli("sql", "SELECT $a", "-p", "a", status=2).stderr
