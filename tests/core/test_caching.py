"""What comes from the cache folder is what was made, whatever has happened to that folder."""

import pytest

from tagleak.core.caching import kept

VALUE = bytes(range(256)) * 100


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tagleak" / "things"


def refuse():
    raise AssertionError("made again")


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-1], lambda whole: whole[:9000] + bytes(2500) + whole[11500:]],
    ids=["empty", "cut", "a tenth zeroed"],
)
def test_a_damaged_file_is_made_again(folder, damage):
    kept("things", 1, lambda: VALUE)
    assert kept("things", 1, refuse) == VALUE
    [path] = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert kept("things", 1, lambda: VALUE) == kept("things", 1, refuse) == VALUE


def test_a_folder_that_cannot_be_made_costs_only_time(folder):
    folder.parents[1].write_text("a file in its place")
    assert kept("things", 1, lambda: VALUE) == VALUE


def test_each_identity_has_its_own_file_and_few_are_kept(folder):
    for number in range(6):
        assert kept("things", number, lambda number=number: number) == number
        assert len(list(folder.iterdir())) == min(number + 1, 4)
