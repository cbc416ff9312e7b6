"""The compiled steps against their plain versions."""

import os
import re
import subprocess
import sys
from itertools import chain, combinations, pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from tagleak.core.folding import fold, weight
from tagleak.core.packing import packed
from tagleak.matching.kernels import verbatim
from tagleak.matching.kernels.aligning import align
from tagleak.matching.kernels.seeding import seeded_places
from tagleak.matching.kernels.tables import joined, table_of
from tagleak.matching.kernels.words import key_of, words_of
from tagleak.matching.normalising.documents import Document

PARTS = (
    "& amp ; &amp; &eacute; &#65; &#x4e2d; &#X; &#99999999; # -LRB- -rsb- - \\ \\n \\u0041 u é 中 한 ́ ﷺ İ ㌖ ´".split()
)
texts = st.lists(st.sampled_from([*PARTS, " ", "Some plain text, of over 32 bytes."]) | st.characters(codec="utf-8"))


def words_in(*documents):
    return words_of(*packed([text if isinstance(text, bytes) else text.encode() for text in documents]))


@settings(max_examples=300)
@given(st.lists(texts.map("".join), min_size=1, max_size=3))
def test_keys_are_those_of_the_folded_text(documents):
    words = words_in(*documents)
    for text, (first, stop) in zip(documents, pairwise(words.firsts), strict=True):
        key = words.key[words.starts[first] : words.starts[stop]].tobytes()
        assert key == key_of(fold(text)).encode("latin-1") and len(key) >= weight(fold(text))


@given(st.text("ab1 ,.éß\n", max_size=300), st.sampled_from([b"", b"\xff ", b"\xe4\xb8 "]))
def test_words_are_runs_of_letters_and_digits_at_their_characters(text, damage):
    document = Document(words_in("before", damage + text.encode()), 1)
    expected = [(*word.span(), fold(word[0])) for word in re.finditer(r"\w+", document.text)]
    assert (document.words(document.first, document.stop) if expected else []) == expected


@given(st.lists(st.text("ab", min_size=23, max_size=40), min_size=1, max_size=4), st.data())
def test_the_windows_find_what_a_plain_search_does(wanted, data):
    text = "".join(data.draw(st.lists(st.sampled_from(wanted) | st.text("ab", max_size=9))))
    targets, words = words_in(*wanted), words_in(text)
    spans = np.array(list(pairwise(targets.starts[targets.firsts])), np.int64)
    anchors, hashes = verbatim.rarest_windows(targets.key, spans)
    table = table_of(hashes, np.arange(len(hashes)))
    found = verbatim.long_copies(words.key, len(text), targets.key, spans, anchors, table).tolist()
    assert {target for target, _ in found} == {number for number, one in enumerate(wanted) if one in text}
    assert all(text.startswith(wanted[target], start) for target, start in found)


few_words = st.lists(st.text("ab", min_size=1, max_size=5), min_size=1, max_size=4)


@settings(max_examples=200)
@given(st.lists(few_words, min_size=1, max_size=6), st.data())
def test_the_prefixes_find_what_a_plain_search_of_whole_words_does(wanted, data):
    found = list(chain(*data.draw(st.lists(st.sampled_from(wanted) | few_words, min_size=1, max_size=12))))
    targets, words = words_in(*map(" ".join, wanted)), words_in(" ".join(found))
    spans = np.array(list(pairwise(targets.starts[targets.firsts])), np.int64)
    table = table_of(verbatim.prefix_hashes(targets.key, spans), np.arange(len(wanted)))
    assert sorted(
        verbatim.short_copies(words.key, words.starts, targets.key, spans, table, np.diff(spans).min()).tolist()
    ) == sorted(
        [number, len("".join(found[:first]))]
        for number, own in enumerate(wanted)
        for first, stop in combinations(range(len(found) + 1), 2)
        if "".join(found[first:stop]) == "".join(own)
    )


@given(st.lists(st.sampled_from(["a", "b", "ab", "abcdefgh", "abcdefghi", "abcdefghj", "x" * 30]), max_size=30))
def test_words_have_equal_hashes_if_they_are_equal(found):
    words = words_in(" ".join(found))
    assert len(set(zip(found, words.hashes.tolist(), strict=True))) == len(set(found)) == len(set(words.hashes))
    assert words.initials.tobytes().decode() == "".join(word[0] for word in found)


@given(st.permutations([f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]), st.integers(0, 26), st.data())
def test_a_seed_is_found_where_its_words_stand_in_order_and_near(found, size, data):
    words = words_in(" of ".join(found[:size]))
    seeds = data.draw(st.lists(st.lists(st.sampled_from(found), min_size=3, max_size=3, unique=True), max_size=9))
    seeds += [found[at : at + 5 : 2] for at in range(0, 20, 3)]
    a, b, c = words_in(" ".join(chain(*seeds))).hashes.reshape(-1, 3).T
    pairs, numbers = joined.py_func(b, c), np.arange(len(seeds))
    places = seeded_places(words, table_of(pairs, numbers), table_of(joined.py_func(pairs, a), numbers))
    assert sorted(places.tolist()) == [
        [number, 2 * first, 2 * third]
        for number, (first, second, third) in enumerate(map(found.index, seed) for seed in seeds)
        if 0 < second - first <= 5 and 0 < third - second <= 5 and third < size
    ]


@given(st.lists(st.sampled_from(["aaaa", "bbbb", "cccc", "dddd"]), min_size=1, max_size=8), st.data())
def test_an_alignment_through_decoration_is_a_longest_common_subsequence(own, data):
    found = data.draw(st.lists(st.sampled_from(["aaaa", "bbbb", "cccc", "TAG"]), min_size=1, max_size=20))
    target, words = words_in(" ".join(own)), words_in("|".join(found))
    partners, _ = align(words, 0, len(found), target.hashes, np.full(len(own), 10, np.uint8))
    pairs = [(index, partner) for index, partner in enumerate(partners) if partner >= 0]
    assert len(pairs) == LCSseq.similarity(own, found) and all(own[a] == found[b] for a, b in pairs)
    assert all(a[1] < b[1] for a, b in pairwise(pairs))


def test_a_kernel_runs_where_nothing_can_be_written(tmp_path):
    (tmp_path / "own.py").write_text(
        "import pathlib, tempfile\n"
        "def refuse(*_, **__): raise PermissionError\n"
        "pathlib.Path.mkdir = tempfile.TemporaryFile = refuse\n"
        "from tagleak.matching.kernels.compiling import kernel\n"
        "print(kernel(lambda number: number + 1)(2))"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "own.py"], env=os.environ, text=True) == "3\n"
