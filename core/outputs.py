"""Folders that commands write into. A command replaces and deletes only the files that it wrote.

Each command keeps a hidden journal in the folder, with a receipt for each of its files. A file without one, or that
was changed afterwards, is the user's. Lines are only added to a journal, and a receipt comes before its file, so
workers can share it and a kill loses nothing.
"""

import hashlib
import io
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from .errors import InputError
from .files import UNFINISHED, replacing
from .identity import digest


@dataclass(frozen=True)
class Receipt:
    name: str
    work: str  # identifies what decided the content
    size: int
    sha256: str
    stamp: str = ""  # while the file has this one, it need not be read to be recognised


@dataclass(frozen=True)
class OutputFile:
    """One file of an output folder. It can be sent to a worker."""

    journal: Path
    name: str
    receipts: tuple[Receipt, ...]  # of all that the command has written under this name

    @property
    def path(self) -> Path:
        return self.journal.parent / self.name

    def receipt(self) -> Receipt | None:
        """The receipt of the file as it is now. None if it is missing, or not as the command wrote it."""
        if not self._is_plain_file():
            return None
        stamp, size = _stamp(self.path), self.path.stat().st_size
        latest_first = [receipt for receipt in reversed(self.receipts) if receipt.size == size]
        for receipt in latest_first:
            if receipt.stamp == stamp:
                return receipt
        sha256 = _sha256(self.path) if latest_first else None  # a folder that was copied has other stamps
        return next((replace(receipt, stamp=stamp) for receipt in latest_first if receipt.sha256 == sha256), None)

    def is_taken(self) -> bool:
        """Whether something that the command did not write has this name."""
        return os.path.lexists(self.path) and not self.receipt()

    def may_be_cut_short(self) -> bool:
        return self._is_plain_file() and any(self.path.stat().st_size < receipt.size for receipt in self.receipts)

    def is_start_of(self, content: BinaryIO) -> bool:
        """Whether the command's own file was cut short, so that writing this content over it loses nothing."""
        if not self.may_be_cut_short():
            return False
        with open(self.path, "rb") as file:
            return all(part == content.read(len(part)) for part in iter(lambda: file.read(1 << 20), b""))

    def holds(self, content: bytes) -> bool:
        return self.path.is_file() and self.path.stat().st_size == len(content) and self.path.read_bytes() == content

    def refusal(self) -> InputError:
        problem = "has changed since this command wrote it" if self.receipts else "was not written by this command"
        return InputError(self.path, None, f"{problem}, so it is kept. Move or delete it, or choose another folder.")

    @contextmanager
    def writing(self, work: str = "") -> Iterator[io.BufferedWriter]:
        """Write the file, which appears only once it is whole."""
        if os.path.lexists(self.path) and not self._is_plain_file():
            raise self.refusal()
        with replacing(self.path) as file:
            yield file
            file.flush()
            with open(file.name, "rb") as content:
                if self.is_taken() and not self.is_start_of(content):
                    raise self.refusal()
            receipt = Receipt(self.name, work, os.path.getsize(file.name), _sha256(file.name))
            _append(self.journal, {"receipt": asdict(receipt)})
        _append(self.journal, {"receipt": asdict(replace(receipt, stamp=_stamp(self.path)))})

    def _is_plain_file(self) -> bool:
        return self.path.is_file() and not self.path.is_symlink()


class OutputFolder:
    """A folder, as one command sees it.

    Args:
        path: The folder, which need not exist.
        command: Such as "clean corpus web". What another command wrote is not this one's.
        inputs: The files that the output is made from. A folder that holds the output of wholly other ones is refused.
    """

    def __init__(self, path: str | Path, command: str, inputs: Collection[str] = ()) -> None:
        self.path = Path(path)
        self._journal = self.path / f".tagleak-{digest(command)}"
        self._inputs = sorted(map(digest, inputs))  # not the paths, since people publish these folders
        if os.path.lexists(self.path) and not self.path.is_dir():
            raise InputError(self.path, None, "is not a folder. Choose another name.")
        self._load()
        if self._earlier_inputs and self._earlier_inputs.isdisjoint(self._inputs) and self.written():
            raise InputError(self.path, None, f"holds what `{command}` made of other files. Choose another folder.")

    def file(self, name: str) -> OutputFile:
        return OutputFile(self._journal, name, tuple(self._receipts.get(name, ())))

    def written(self) -> list[OutputFile]:
        """The files that are there under a name that the command has used."""
        return [file for file in map(self.file, self._receipts) if os.path.lexists(file.path)]

    def visible_names(self) -> Iterator[str]:
        """Of all that a reader of the folder would take, whoever wrote it."""
        for folder, folders, files in os.walk(self.path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for name in sorted(name for name in files + links if not name.startswith(".")):
                yield Path(folder, name).relative_to(self.path).as_posix()

    def write(self, contents: Mapping[str, bytes | None]) -> None:
        """Write small files. None is for a name that must not be there.

        If one of the user's files is in the way, nothing is written. A file that is already right is not touched.
        """
        due = {}
        for name, content in contents.items():
            if content is None or not self.file(name).holds(content):
                due[name] = content
        for name, content in due.items():
            if (file := self.file(name)).is_taken() and not file.is_start_of(io.BytesIO(content or b"")):
                raise file.refusal()
        if not due:
            return
        self.begin()
        self.remove([name for name, content in due.items() if content is None])
        for name, content in due.items():
            if content is not None:
                with self.file(name).writing() as output:
                    output.write(content)
        self.finish()

    def replace_with(self, contents: Mapping[str, bytes | None]) -> None:
        """As `write`, and the command's other files go, since they would pass for a part of this output."""
        self.write({**{file.name: None for file in self.written() if file.receipt()}, **contents})

    def begin(self) -> None:
        """Call this once nothing stands in the way, before the first file is written."""
        self.path.mkdir(parents=True, exist_ok=True)
        _append(self._journal, {"inputs": self._inputs})

    def note(self, work: str, value: Any) -> None:
        """Keep what a piece of work found out, for a later run that skips it. It is then in `notes`."""
        self.notes[work] = value
        _append(self._journal, {"notes": {work: value}})

    def remove(self, names: Collection[str]) -> None:
        """Delete the files that are the command's own, and the folders that this empties."""
        for file in map(self.file, names):
            if file.receipt():
                file.path.unlink()
                with suppress(OSError):  # the first folder that is not empty stays
                    for parent in Path(file.name).parents[:-1]:
                        (self.path / parent).rmdir()

    def remove_unfinished(self) -> None:
        """Delete what a run that was killed had half written."""
        for path in self.path.rglob(UNFINISHED.format("*")):
            path.unlink()

    def finish(self, works: Collection[str] = ()) -> None:
        """Shorten the journal to the files that are there, and the notes of these pieces of work."""
        self._load()
        receipts = [file.receipt() or file.receipts[-1] for file in self.written()]
        entries: list[dict[str, Any]] = [{"receipt": asdict(receipt)} for receipt in receipts]
        entries += [{"inputs": self._inputs}, {"notes": {work: self.notes[work] for work in works}}]
        with replacing(self._journal) as file:
            file.writelines(map(_line, entries))

    def _load(self) -> None:
        self._receipts: dict[str, list[Receipt]] = defaultdict(list)
        self._earlier_inputs: set[str] = set()
        self.notes: dict[str, Any] = {}
        for line in self._journal.read_bytes().splitlines() if self._journal.exists() else ():
            with suppress(ValueError, TypeError, AttributeError):  # a line that was cut short vouches for nothing
                entry = json.loads(line)
                self._earlier_inputs.update(entry.get("inputs", ()))
                self.notes.update(entry.get("notes", {}))
                if "receipt" in entry and _is_inside((receipt := Receipt(**entry["receipt"])).name):
                    self._receipts[receipt.name].append(receipt)


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _stamp(path: Path) -> str:
    """A tool can set a file's time of modification back, but not its time of change."""
    status = path.stat()
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def _sha256(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(entry: Mapping[str, Any]) -> bytes:
    """The line end comes first, so that a line that was cut short does not spoil the next."""
    return b"\n" + json.dumps(entry).encode()


def _append(journal: Path, entry: Mapping[str, Any]) -> None:
    with open(journal, "ab", buffering=0) as file:
        file.write(_line(entry))
