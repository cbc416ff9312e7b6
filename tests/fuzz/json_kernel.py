"""JSON lines, as the kernel reads them and as the general reader does. The first byte says whether a field is given."""

from tagleak.scanner.readers.json_lines import LARGE_BYTES
from tests.containers import json_lines
from tests.fuzz.sentence import TEXT
from tests.scanner.readers.test_json import BLOCK_BYTES, ORDINARY, described

GUIDES = ("tagleak.scanner.readers",)


def check(data, folder):
    first_block = b'{"text": "a"}'.ljust(BLOCK_BYTES - 1)  # which shows the kernel its field
    content, field = b"\n".join([first_block, ORDINARY[0], data[1:], b""]), "text" if data[0] % 2 else None
    fast = list(described(content, LARGE_BYTES, field))
    assert fast == list(described(content, 0, field))
    return fast[-2][1].decode("utf-8", "replace")


def seeds():
    values = [-1.5e-9, {"text": [0, {}, [], None, True, False]}, 'a\t"é😀\\/\ud83d', "x" * 70]
    lines = [json_lines([{"meta": value, "text": TEXT, "z": 2}]).rstrip().encode() for value in values]
    lines += [f'{{"text":"{TEXT}{more}"}}'.encode() for more in ("é中😀", r"\u00e9\ud83d\ude00\n\"\\\/", " x" * 40)]
    return [bytes([given]) + line for given in (0, 1) for line in lines]
