"""Common Crawl's WET (text) and WARC (HTTP replies). Each page is a line."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from io import BufferedIOBase
from itertools import pairwise
from typing import Any

from .. import blocks
from ..blocks import TOO_LARGE, Block, ShardError
from ..records import Record, batched, block_of
from ..source import Source, Tail

_PAGES = ("conversion", "response", "resource")
_TEXT_TYPES = re.compile(r"^text/|json|xml|javascript|^$")
_CUT = "it is cut short or damaged{}. Fetch the file again."


def recognises(source: Source) -> bool:
    return source.name.endswith((".warc", ".wet")) or bool(re.match(rb"WARC/\d\.\d+\r?\n", source.head))


def read(source: Source) -> Iterator[Block]:
    line = 1
    unread: set[str] = set()
    for batch in batched(page for _, page in _records(source, unread) if page):
        yield replace(block_of(batch, line, ["text"]), fields=frozenset(), unread=frozenset(unread))
        line += len(batch)


def write(source: Source, lines: Collection[int], output: BufferedIOBase) -> None:
    """Each record is compressed alone, so that an index can point at it."""
    starts, dropped, line = [], set(), 0
    for start, page in _records(source, set()):
        starts.append(start)
        if page and (line := line + 1) in lines:
            dropped.add(start)
    stream = source.stream()
    stream.read(starts[0])
    for start, end in pairwise([*starts, -1]):
        record = stream.read(end - start if end > 0 else -1)
        if start not in dropped:
            with source.compressing(output) as copy:
                copy.write(record)


def _records(source: Source, unread: set[str]) -> Iterator[tuple[int, Record | None]]:
    """Each record's offset, and its page if it has one. FastWARC takes a file that is cut short for a whole one."""
    from fastwarc.warc import ArchiveIterator

    tail, number = Tail(source.stream()), 0
    for number, record in enumerate(ArchiveIterator(tail, parse_http=False, stream_detect=False), 1):
        start, size, headers = record.stream_pos, record.content_length, record.headers
        if size > blocks.MAX_RECORD_BYTES:
            raise ShardError(f"record {number:,} is {TOO_LARGE}.")
        record.freeze()
        is_wrong = (headers.get("WARC-Block-Digest") or "").startswith("sha1:") and not record.verify_block_digest()
        content = record.reader.read()
        if is_wrong or len(content) != size or "Content-Length" not in headers or "WARC-Type" not in headers:
            raise ShardError(_CUT.format(f" at record {number:,}"))
        page = _page(record, content, unread) if headers["WARC-Type"] in _PAGES else None
        yield start, None if page is None else (page, size)
    if not number or tail.read(1) or not tail.last.endswith(b"\n"):
        raise ShardError(_CUT.format("") if number else "it is empty.")


def _page(record: Any, content: bytes, unread: set[str]) -> dict[str, Any] | str | None:
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

    fields = {"url": record.headers.get("WARC-Target-URI", "").strip("<>") or None, "id": record.record_id}
    if record.headers["WARC-Type"] == "conversion":
        return fields | {"text": content.decode("utf-8", "replace")}
    kind, charset = record.headers.get("Content-Type", ""), None
    if content.startswith(b"HTTP/"):
        kind, charset, content = _reply(content)
    if len(content) > blocks.MAX_RECORD_BYTES:
        return TOO_LARGE
    kind = kind.partition(";")[0].strip().lower()
    if not _TEXT_TYPES.search(kind) and (b"\0" in content[:4096] or kind.startswith("image/") or "pdf" in kind):
        unread.add(kind[:50])
        return None
    known = map_encoding_to_html5(charset, fallback_utf8=False) if charset else None  # servers send any name
    text = bytes_to_str(content, known or detect_encoding(content, from_html_meta=True) or "utf-8")
    if "html" in kind or (not kind and text.lstrip().startswith("<")):
        text = extract_plain_text(text, list_bullets=False, alt_texts=False, form_fields=True, noscript=True)
    return fields | {"text": text}


def _reply(content: bytes) -> tuple[str, str | None, bytes]:
    """The type, the character set and the decoded body of an HTTP reply."""
    from fastwarc.warc import WarcRecord

    reply = WarcRecord()  # to change the record that was read would end the iterator
    reply.init_headers()
    reply.set_bytes_content(content)
    reply.is_http = True
    try:
        reply.parse_http(auto_decode="all", strict_mode=False)
        body = reply.reader.read(blocks.MAX_RECORD_BYTES + 1)
    except OSError:  # some crawlers decode the body, and keep the header that says it is encoded
        body = content.partition(b"\r\n\r\n")[2]
    return reply.http_content_type or "", reply.http_charset, body
