"""What the matcher must know of each sentence, and can work out once, when its dataset is added."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from zlib import crc32

from rapidfuzz.distance import Indel

from ...core.db.datasets import load_sentences
from ...core.db.store import Row, Store, Writer
from ...core.folding import fold, weight
from ...core.sentences import SPLITS, Sentence
from ...matching import LONG, RULES, SHORTEST
from ...matching.signs import signs

_SIBLINGS, _TEMPLATE = 0.5, 0.38  # the share of their words that two siblings have in common, and that several have
_FEWEST_WORDS = 3
_MANY = 100
_BANDS, _ROWS = 8, 2  # finds two sentences that differ by one word in twelve 99 times in 100
_CROWD = 20  # a sentence with so many candidates adds nothing to the index, which keeps a template's cost linear


def sentence_facts(splits: Mapping[str, Sequence[Sentence]]) -> list[Row]:
    """For each sentence in order: whether it is too short, whose twin it is, and whether it has a sibling.

    A sibling is a different sentence of the dataset with mostly the same words. Twins are equal sentences of one
    split, which share their matches, or the rows would be their number times that of their copies. Short ones are no
    twins unless they are very many, since each needs support of its own.
    """
    rows, texts = [], []
    for split, sentences in splits.items():
        contents = list(map(_content, sentences))
        counts, first_of = Counter(contents), dict(zip(contents[::-1], range(len(contents))[::-1], strict=True))
        for position, (sentence, content) in enumerate(zip(sentences, contents, strict=True)):
            is_twin = counts[content] > 1 and (
                counts[content] > _MANY or weight(fold(" ".join(sentence.words))) >= LONG
            )
            twin = first_of[content] if is_twin else position
            rows.append({"split": split, "position": position, "twin_of": twin, "too_short": is_too_short(sentence)})
            texts.append(" ".join(sentence.words).lower())
    with_siblings = _with_siblings(list(dict.fromkeys(texts)))
    return [row | {"has_sibling": text in with_siblings} for row, text in zip(rows, texts, strict=True)]


def _content(sentence: Sentence) -> object:
    item = sentence.item and replace(sentence.item, file="", row=0, subject=None)
    return sentence.words, sentence.surface, *sentence.labels.values(), item


def is_too_short(sentence: Sentence) -> bool:
    """An item is as long as its question and its choices, and their operators and brackets count too."""
    length = weight(fold(" ".join(sentence.words)))
    if sentence.item and 0 < length < SHORTEST:
        length += sum(not sign.isdigit() for sign in signs(sentence.item.question))
        length += weight(fold(" ".join(sentence.item.choices)))
    return length < SHORTEST


def _with_siblings(texts: list[str]) -> set[str]:
    """MinHash LSH proposes pairs, and their edit distance in words decides."""
    from datasketch import MinHash, MinHashLSH

    words = {text: listed for text in texts if len(listed := text.split()) >= _FEWEST_WORDS}
    shingles = ([f"{a} {b}".encode() for a, b in pairwise(["", *listed, ""])] for listed in words.values())
    index = MinHashLSH(num_perm=_BANDS * _ROWS, params=(_BANDS, _ROWS))
    found: set[str] = set()
    for text, sketch in zip(words, MinHash.generator(shingles, num_perm=_BANDS * _ROWS, hashfunc=crc32), strict=True):
        candidates = index.query(sketch)
        alike = {other: Indel.normalized_similarity(words[text], words[other]) for other in candidates}
        least = _TEMPLATE if sum(share >= _TEMPLATE for share in alike.values()) > 2 else _SIBLINGS
        for other in (other for other, share in alike.items() if share >= least):
            if not found.issuperset((text, other)) and _differ(text, other):
                found.update((text, other))
        if len(candidates) < _CROWD:
            index.insert(text, sketch, check_duplication=False)
    return found


def _differ(text: str, other: str) -> bool:
    return fold(text) != fold(other) or (bool(signs(text)) and "".join(text.split()) != "".join(other.split()))


def prepare_older_datasets(store: Store, writer: Writer) -> None:
    """Work out the facts of the datasets that an earlier release added."""
    for dataset in store.run("reads/unprepared_datasets", {"rules": RULES}):
        facts = sentence_facts({split: load_sentences(store, dataset["name"], split) for split in SPLITS})
        writer.put("prepare_dataset", {"dataset": [dataset | {"rules": RULES}], "sentences": facts})
    writer.flush()
