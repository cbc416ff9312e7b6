"""Files with an entry on each line. The first byte chooses a tagset, an index file or a file of label names."""

import codecs
import re

from tagleak.core.tagsets import read_tagset
from tagleak.harness.experiment.indices import read_blocks
from tagleak.harness.experiment.label_sets import shown_names
from tagleak.scanner.search.labels import LabelMatcher
from tests.corpora import write

GUIDES = ("tagleak.core.tagsets", "tagleak.harness.experiment")


def _tagset(path):
    labels = read_tagset(path)
    assert set(labels) == set(path.read_text("utf-8-sig").split()) and LabelMatcher(labels)
    return labels


def _indices(path):
    blocks = read_blocks(path, 2, 100, "sentences")
    numbers = {int(digits) for digits in re.findall(r"(?<!\d)\d{1,18}", path.read_text("utf-8-sig"))}
    assert all(len(set(block)) == len(block) and set(block) <= numbers & set(range(100)) for block in blocks)
    return tuple(str(index) for block in blocks for index in block)


def _names(path):
    names = shown_names(["A", "B", "C"], "pos", str(path), 0)
    assert len(set(names)) == 3 and all(name and name == " ".join(name.split()) for name in names)
    return names


READERS = [_tagset, _indices, _names]


def check(data, folder):
    """What is read is in the file, and a byte order mark and other line ends change nothing."""
    read, content = READERS[data[0] % len(READERS)], data[1:]
    entries = read(write(folder / "list.txt", content))
    if b"\r" not in content and not content.startswith(codecs.BOM_UTF8):
        assert read(write(folder / "list.txt", codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n"))) == entries
    return entries


def seeds():
    return [b"\x001\n 2\n\n30\n", b'\x01# first\n1\n2.0\n\n"30",\n', b'\x02label,name\nA,"1"\nB = 2\nC\t30\n']
