"""Reading users' small files whole, and writing files so that none is ever left half written."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .compression import READ_ERRORS, decompressed
from .errors import InputError, SettingsError

MAX_FILE_BYTES = 2 << 30
UNFINISHED = ".{}.tagleak-unfinished"  # the name of a file while it is written


def read_bytes(path: str | Path) -> bytes:
    """A file's content, decompressed."""
    try:
        with open(path, "rb") as file:
            stream = decompressed(file if file.seekable() else io.BytesIO(file.read(MAX_FILE_BYTES + 1)))
            content = io.BytesIO()
            while chunk := stream.read(1 << 22):
                content.write(chunk)
                if content.tell() > MAX_FILE_BYTES:
                    raise InputError(path, None, "larger than the limit of 2 GiB. Split it into several files.")
            return content.getvalue()
    except READ_ERRORS as error:
        raise InputError(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def decode(content: bytes, path: str | Path, encoding: str = "utf-8-sig") -> str:
    """Text with its line ends as they are."""
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise SettingsError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or latin-1.") from error
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        name = encoding.removesuffix("-sig")
        raise InputError(path, line, f"not {name} text. Save it as UTF-8, or give its encoding.") from error
    if "\0" in text:
        raise InputError(path, None, "binary, or UTF-16 text. Save it as UTF-8, or give its encoding.")
    return text


def read_text(path: str | Path, encoding: str = "utf-8-sig") -> str:
    """A file's text, decompressed, with every line ending in a bare line feed."""
    return io.StringIO(decode(read_bytes(path), path, encoding), newline=None).read()


def cache_home() -> Path:
    """The user's folder for what only saves time, and may be deleted."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "tagleak")


@contextmanager
def replacing(path: Path) -> Iterator[io.BufferedWriter]:
    """Write a file that appears under its name only once it is whole."""
    if path.exists() and (not path.is_file() or path.parent == Path("/dev")):  # a pipe or a device must stay one
        with open(path, "wb") as file:
            yield file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(UNFINISHED.format(path.name))
    try:
        with open(unfinished, "wb") as file:
            yield file
        os.replace(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)
