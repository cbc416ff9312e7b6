"""Shards behind a URL, through fsspec. They are streamed, and a read that fails goes on from its byte offset."""

import io
import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any
from urllib.parse import unquote, urlsplit

from ...core.errors import InputError, needs_extra

_URL = re.compile(r"(?i)([a-z][a-z0-9+]+)://")
_STAMPS = ("ETag", "etag", "blob_id", "LastModified", "Last-Modified", "mtime", "updated")
_LARGEST_READ, _SMALLEST_READ = 16 << 20, 4 << 10


def is_url(argument: str) -> bool:
    return bool(_URL.match(argument))


def public(url: str) -> str:
    """A URL without the login and the query, which are where credentials go."""
    if not is_url(url):
        return url
    url = re.sub(r"(?<=://)[^/]*@", "", url, count=1)
    return url.partition("?")[0] if url.lower().startswith("http") else url


def scrubbed(message: str, url: str) -> str:
    """A library's message without the credentials of a URL."""
    if not is_url(url):
        return message
    message = re.sub(r"(?i)[a-z0-9+]+://[^\s'\"]+", lambda match: public(match[0]), message)
    parts = urlsplit(url)
    for secret in (parts.password, *(pair.partition("=")[2] for pair in parts.query.split("&"))):
        if secret and len(secret) > 3:
            message = message.replace(secret, "***").replace(unquote(secret), "***")
    return message


def _filesystem(url: str) -> tuple[Any, str]:
    import fsspec

    scheme = url.partition("://")[0].lower()
    options: dict[str, Any] = {}
    if scheme.startswith("http"):
        import aiohttp

        from .retries import waiting_while_busy

        timeout = aiohttp.ClientTimeout(total=None, sock_connect=60, sock_read=120)
        client = {"timeout": timeout, "trust_env": True, "middlewares": (waiting_while_busy,)}
        options = {"encoded": "%" in url, "client_kwargs": client}
    elif scheme == "s3" and public(url) != url:
        raise InputError(public(url), None, "give S3 credentials in the environment, not in the URL.")
    with needs_extra("s3") if scheme == "s3" else nullcontext():
        return fsspec.core.url_to_fs(url, use_listings_cache=False, **options)


def listing(url: str, is_file: bool = False) -> list[tuple[str, int | None, str | None]]:
    """The URL, size and stamp of each file at a URL, in the folder there, or matching it as a glob."""
    is_http = url.lower().startswith("http")
    try:
        filesystem, path = _filesystem(url)
        files: dict[str, Any]
        if is_file:
            files = {path: None}
        elif "*" in public(url) or (not is_http and re.search(r"[?\[]", path)):
            files = filesystem.glob(path, detail=True)
        elif url.endswith("/") if is_http else filesystem.isdir(path):
            files = {name: info for name, info in filesystem.find(path, detail=True).items() if "/." not in name}
        else:
            files = {path: None}
        # A web page's list of links says nothing of sizes.
        details = {name: filesystem.info(name) if is_http or not info else info for name, info in files.items()}
    except InputError:
        raise
    except Exception as error:  # each backend has exceptions of its own
        if isinstance(error.__cause__, ImportError):
            raise
        raise InputError(public(url), None, f"cannot be listed: {_reason(error, url)}") from None
    return [
        (name if is_http else filesystem.unstrip_protocol(name), info.get("size"), _stamp(info))
        for name, info in details.items()
        if info["type"] == "file" and not name.endswith("/")
    ]


def _stamp(info: dict[str, Any]) -> str | None:
    return next((str(info[key]) for key in _STAMPS if info.get(key)), None)


def _reason(error: BaseException, url: str) -> str:
    cause = error.__cause__ if isinstance(error, FileNotFoundError) and error.__cause__ else error
    return scrubbed(f"{type(cause).__name__}: {cause}", url)[:300]


class RemoteFile(io.RawIOBase):
    """Reads ranges, one ahead of the caller. After a failure it asks for less, so a poor connection still gains."""

    def __init__(self, url: str, size: int | None) -> None:
        self._url, self._size = url, size
        self._filesystem, self._path = _filesystem(url)
        self._position = self._start = 0
        self._chunk = b""
        self._length = 1 << 20
        self._has_ranges = size is not None or not url.lower().startswith("http")
        self._file: Any = None
        self._pool = ThreadPoolExecutor(1)
        self._ahead: tuple[int, Future[bytes]] | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence == io.SEEK_END and self._size is None:
            raise OSError("the server does not give the file's size")
        self._position = offset + (0, self._position, self._size or 0)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if not self._start <= self._position < self._start + len(self._chunk):
            is_next = self._ahead is not None and self._ahead[0] == self._position
            self._chunk = (
                self._ahead[1] if is_next and self._ahead else self._pool.submit(self._fetch, self._position)
            ).result()
            self._start, following = self._position, self._position + len(self._chunk)
            self._ahead = following, self._pool.submit(self._fetch, following)
        data = memoryview(self._chunk)[self._position - self._start :][: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        super().close()
        self._pool.shutdown(cancel_futures=True)
        self._disconnect()

    def _disconnect(self) -> None:
        if self._file is not None:
            file, self._file = self._file, None
            file.close()

    def _fetch(self, offset: int) -> bytes:
        from .retries import PATIENCE, ServerBusy, pause

        if self._size is not None and offset >= self._size:
            return b""
        retry = PATIENCE
        while True:
            try:
                data = self._read(offset)
                if not data and self._size is not None:
                    raise ConnectionError(f"the file ends before its size of {self._size:,} bytes")
                self._length = min(self._length * (1 if retry.history else 2), _LARGEST_READ)
                return data
            except Exception as error:  # each backend has exceptions of its own
                self._disconnect()
                if self._has_ranges and isinstance(error, ValueError) and "range requests" in str(error):
                    self._has_ranges = False
                    continue
                retry = retry.increment()
                is_refusal = getattr(error, "status", 0) in (401, 403, 404)
                is_final = is_refusal or isinstance(error, ServerBusy | FileNotFoundError | PermissionError)
                if is_final or self.closed or (seconds := pause(retry)) is None:
                    raise OSError(f"the connection failed at byte {offset:,} ({_reason(error, self._url)})") from None
                self._length = max(self._length // 4, _SMALLEST_READ)
                time.sleep(seconds)

    def _read(self, offset: int) -> bytes:
        if self._has_ranges:
            self._file = self._file or self._filesystem.open(self._path, cache_type="none", size=self._size)
            self._file.seek(offset)
            return self._file.read(self._length)
        if self._file is None or self._file.tell() > offset:  # such a server can only start again from the top
            self._disconnect()
            self._file = self._filesystem.open(self._path, block_size=0)
        while self._file.tell() < offset and self._file.read(min(offset - self._file.tell(), _LARGEST_READ)):
            pass
        return self._file.read(self._length)
