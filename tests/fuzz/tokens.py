"""Token files. The first byte chooses the names, and `SEAM` parts the first file's content from the second's."""

import io
from functools import cache
from unittest import mock

import numpy as np

from tagleak.scanner.readers import blocks
from tests.containers import blocks_of, megatron_index, train_tokenizer
from tests.corpora import write
from tests.fuzz.sentence import TEXT

GUIDES = ("tagleak.scanner.readers",)
SEAM = b"<>"
NAMES = [
    ["train.bin"],
    ["a.npy"],
    ["a.bin", "a.idx"],
    ["part-0.npy", "part-0.csv.gz"],
    ["0.ds", "0.ds.index", "0.ds.metadata"],
    ["a-00000-of-00001.bin", "a-00001-of-00001.bin"],
    ["web_000001.bin", "web_000002.bin"],
]
# With no merges, token N is the same byte for every tokenizer that is trained so, and any text passes for its own.
_tokenizer = cache(lambda folder: train_tokenizer(folder, [], 257))


def check(data, folder):
    """The size of blocks changes nothing, and the documents of files with no header hold all of their tokens."""
    tokenizer, choice = _tokenizer(folder / "model"), data[0] % len(NAMES)
    contents = [*data[1:].split(SEAM, len(NAMES[choice]) - 1), b"", b""]
    paths = [write(folder / str(choice) / name, part) for name, part in zip(NAMES[choice], contents, strict=False)]
    shards = paths if choice > 4 else paths[:1]

    def documents():
        return [
            (block.data(number), block.steps and block.steps(block.first_line + number)[0])
            for block in blocks_of(*shards, tokenizer=folder / "model", tokens_per_step=8 if choice in (0, 5) else None)
            for number in range(len(block.sizes))
        ]

    found = documents()
    with mock.patch.object(blocks, "BLOCK_BYTES", 50):
        assert documents() == found
    texts = [text for text, _ in found]
    if choice != 1 and (content := b"".join(contents[: len(shards)]))[:1] != b"\x93" and len(content) < 1024:
        widths = (np.frombuffer(content, f"<u{width}", len(content) // width) for width in (2, 4, 8))
        plain = {tokenizer.decode(ids.tolist()) for ids in widths if ids.max(initial=0) < 257}
        joined = b"".join(texts).decode("utf-8", "replace").replace("\n", "")  # a turn's end is one
        assert joined in {text.replace("\n", "") for text in plain} | ({""} if len(content) < 8 else set())
    return [text.decode("utf-8", "replace") for text in texts]


def seeds():
    ids = [221 if letter == " " else ord(letter) - 32 for letter in TEXT]
    narrow, wide, size = np.array([*ids, 0] * 2, "<u2"), np.array([*ids, *ids, 0], "<i4"), len(ids) + 1
    np.save(array := io.BytesIO(), narrow.reshape(2, -1))
    llmc = np.array([20240520, 1, size, *[0] * 253], "<i4").tobytes() + narrow[:size].tobytes()
    narrow = narrow.tobytes()
    files = [
        [narrow],
        [array.getvalue()],
        [wide.tobytes(), megatron_index([len(ids), size], 4)],
        [narrow, f"0,{size},a\n{size},{2 * size},b\n".encode()],
        [narrow, np.array([size, 2 * size], "<u8").tobytes(), b"a|2\n9"],
        [narrow[:15], narrow[15:]],
        [llmc, llmc],
    ]
    return [bytes([choice]) + SEAM.join(contents) for choice, contents in enumerate(files)]
