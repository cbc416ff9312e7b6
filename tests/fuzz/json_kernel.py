"""JSON lines, as the kernel reads them and as the general reader does. The first byte says whether a field is given."""

from tagleak.scanner.readers.json_lines import LARGE_BYTES
from tests.containers import json_lines
from tests.fuzz.sentence import TEXT
from tests.scanner.readers.test_json import described

GUIDES = ("tagleak.scanner.readers",)


def check(data, folder):
    content = b"\n".join([b'{"meta": 1, "text": "a", "z": "b"}', data[1:], b""])
    fields = ["text"] if data[0] % 2 else []
    fast = list(described(content, LARGE_BYTES, fields))
    assert fast == list(described(content, 0, fields))
    return repr(fast)


def seeds():
    values = [-1.5e-9, {"text": [0, {}, [], None, True, False]}, 'a\t"é😀\\/\ud83d', "x" * 70]
    lines = [json_lines([{"meta": value, "text": TEXT, "z": 2}]).rstrip().encode() for value in values]
    lines += [f'{{"text":"{TEXT}{more}"}}'.encode() for more in ("é中😀", r"\u00e9\ud83d\ude00\n\"\\\/", " x" * 40)]
    return [bytes([given]) + line for given in (0, 1) for line in lines]
