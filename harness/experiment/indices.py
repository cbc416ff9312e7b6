"""Index files: one 0-based integer a line, in blocks that blank lines split."""

import logging
import re
from pathlib import Path

from ...core.errors import InputError, TagleakError
from ...core.files import read_text
from ...core.wording import listed

log = logging.getLogger(__name__)


def read_blocks(path: Path, count: int, size: int, indexed: str) -> list[list[int]]:
    """The first `count` blocks, less repeats and indices past the `size` sentences that `indexed` describes."""
    blocks: list[list[int]] = [[]]
    for number, line in enumerate(read_text(path).splitlines(), 1):
        # A spreadsheet quotes cells and pads rows with separators.
        cell = line.strip().strip(",;\t\"' ")
        if re.fullmatch(r"\d{1,18}(\.0+)?", cell):
            blocks[-1].append(int(cell.partition(".")[0]))
        elif cell and not cell.startswith("#"):
            raise InputError(path, number, f"{cell[:40]!r} is not an index. Write one whole number a line.")
        elif not cell and blocks[-1]:
            blocks.append([])
    blocks = [block for block in blocks if block]
    if len(blocks) < count:
        raise TagleakError(
            f"{path} has {len(blocks)} blocks of indices, and {count} are needed. "
            "Split blocks with a blank line, or lower --runs."
        )
    if len({len(block) for block in blocks}) > 1:
        sizes = ", ".join(str(len(block)) for block in blocks[:10])
        log.warning("The blocks of %s differ in size (%s). Every blank line starts a new block.", path, sizes)
    return [_usable(block, path, size, indexed) for block in blocks[:count]]


def _usable(block: list[int], path: Path, size: int, indexed: str) -> list[int]:
    distinct = list(dict.fromkeys(block))
    if len(distinct) < len(block):
        log.warning("%s: passing over %d repeated indices.", path, len(block) - len(distinct))
    if beyond := [str(index) for index in distinct if index >= size]:
        log.warning("%s: passing over index %s, past the end of the %d %s.", path, listed(beyond, 5), size, indexed)
    return [index for index in distinct if index < size]
