"""The kernels that fold and align. The first line is a target, and the rest a document."""

from itertools import pairwise

from tagleak.core.folding import fold
from tagleak.matching.kernels.aligning import align
from tagleak.matching.kernels.words import key_of
from tests.fuzz.sentence import POS, TEXT, WORDS
from tests.matching.test_kernels import PARTS, words_in

GUIDES = ("tagleak.core.folding", "tagleak.matching")


def check(data, folder):
    """Keys are those of the plain folding. Partners are equal words in order, and there are some if there can be."""
    sides = data.partition(b"\n")[::2]
    target, words = map(words_in, sides)
    for text, own in zip(sides, (target, words), strict=True):
        key = own.key[: own.starts[own.firsts[1]]].tobytes()
        assert key == key_of(fold(text.decode("utf-8", "replace"))).encode("latin-1")
    wanted, found = target.hashes[: target.firsts[1]], words.hashes[: words.firsts[1]]
    partners, score = align(words, 0, len(found), wanted, target.initials[: len(wanted)] | 1)
    pairs = [(own, partner) for own, partner in enumerate(partners.tolist()) if partner >= 0]
    assert all(wanted[own] == found[partner] for own, partner in pairs)
    assert all(a[1] < b[1] for a, b in pairwise(pairs))
    assert bool(pairs) == (score > 0) == bool(set(wanted.tolist()) & set(found.tolist()))
    return len(pairs)


def seeds():
    notations = ["{0} ", "{0}/{1} ", '<w pos="{1}">{0}</w>', "{0}\t{1}\n"]
    texts = ["".join(map(notation.format, WORDS, POS)) for notation in notations]
    return [f"{TEXT}\n{text}".encode() for text in (*texts, *(f"{TEXT} {part}a" for part in PARTS))]
