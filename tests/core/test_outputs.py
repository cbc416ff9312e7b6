"""A command replaces and deletes only the files that it wrote."""

import os
import shutil

import pytest

from tagleak.core.errors import InputError
from tagleak.core.files import replacing
from tagleak.core.outputs import OutputFolder
from tests.corpora import visible, write


def run(folder, contents, command="make", inputs=()):
    OutputFolder(folder, command, inputs).replace_with(contents)


def test_a_second_run_replaces_the_first_and_nothing_else(tmp_path):
    write(tmp_path / "notes.txt", "mine")
    run(tmp_path, {"a": b"1", "deep/er/b": b"2", "same": b"3", "edited": b"4"})
    run(tmp_path, {"other": b"5"}, "another command")
    write(tmp_path / "edited", "mine too")
    untouched = (tmp_path / "same").stat()
    run(tmp_path, {"a": b"11", "same": b"3"})
    assert visible(tmp_path) == {"a": b"11", "same": b"3", "other": b"5", "notes.txt": b"mine", "edited": b"mine too"}
    assert (tmp_path / "same").stat().st_ino == untouched.st_ino and not (tmp_path / "deep").exists()


def keeping_size_and_time(path):
    before = path.stat()
    path.write_bytes(b"X" * before.st_size)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def linked(path):
    path.rename(path.with_name("elsewhere"))
    path.symlink_to("elsewhere")


@pytest.mark.parametrize("new", [b"the second text", None])
@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_bytes(b"the first text, and my own"),
        lambda path: path.write_bytes(b"the end"),
        lambda path: [journal.unlink() for journal in path.parent.glob(".*")],
        keeping_size_and_time,
        linked,
    ],
)
def test_nothing_is_written_if_a_file_of_the_user_is_in_the_way(tmp_path, change, new):
    run(tmp_path, {"a": b"1", "b": b"the first text"})
    change(tmp_path / "b")
    before = visible(tmp_path)
    with pytest.raises(InputError, match="so it is kept"):
        run(tmp_path, {"a": b"2", "b": new})
    assert visible(tmp_path) == before


def test_a_file_that_was_cut_short_or_copied_with_its_folder_is_still_the_commands(tmp_path):
    run(tmp_path / "one", {"a": b"a long text", "b": b"1"})
    os.truncate(shutil.copytree(tmp_path / "one", tmp_path / "two") / "a", 3)
    run(tmp_path / "two", {"a": b"a long text", "b": b"2"})
    assert visible(tmp_path / "two") == {"a": b"a long text", "b": b"2"}


def test_an_equal_file_of_the_user_stays_theirs(tmp_path):
    write(tmp_path / "LICENSE", "terms")
    run(tmp_path, {"LICENSE": b"terms", "a": b"1"})
    run(tmp_path, {})
    assert visible(tmp_path) == {"LICENSE": b"terms"}


def test_the_output_of_other_inputs_is_not_replaced(tmp_path):
    run(tmp_path, {"a": b"1"}, inputs=["/x/a"])
    run(tmp_path, {"a": b"2"}, inputs=["/x/a", "/x/b"])
    with pytest.raises(InputError, match="made of other files"):
        run(tmp_path, {"a": b"3"}, inputs=["/y/a"])


@pytest.mark.parametrize("renames", range(3))
@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_run_goes_on_after_a_kill_at_any_file(tmp_path, monkeypatch, renames, is_renamed):
    run(tmp_path, {"a": b"1", "b": b"1"})
    left, rename = iter(range(renames, -1, -1)), os.replace

    def dying(*paths):
        is_last = not next(left)
        if is_renamed or not is_last:
            rename(*paths)
        if is_last:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", dying)
        run(tmp_path, {"a": b"2", "b": b"2"})
    with open(next(tmp_path.glob(".*")), "ab") as journal:
        journal.write(b'\n{"receipt": {"na')
    run(tmp_path, {"a": b"3"})
    assert visible(tmp_path) == {"a": b"3"}


def test_a_pipe_that_is_named_as_the_output_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replacing(pipe) as file:
            file.write(b"text")
        assert reader.read() == b"text" and pipe.is_fifo()
