"""Small corpora and datasets for tests, and the plain versions that the fast paths are compared with."""

import json
import random
import re
from collections import Counter

from tagleak.core.compression import CODECS
from tagleak.core.tagsets import builtin_tagsets

LABELS = sorted({label for tagset in builtin_tagsets().values() for label in tagset})
SCAN_VIEWS = (
    "label_frequency",
    "label_frequency_by_subset",
    "hits",
    "found_sentences",
    "overlap",
    "exposure",
    "shards",
)


def write(path, content):
    """Write text or bytes, compressed as the name says."""
    content = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = next((codec for codec in CODECS if path.name.endswith(codec.suffixes)), None)
    with open(path, "wb") as file:
        if codec:
            with codec.open(file, "wb") as stream:
                stream.write(content)
        else:
            file.write(content)
    return path


def write_shard(path, texts, subset="Web"):
    return write(path, "".join(json.dumps({"text": text, "meta": {"pile_set_name": subset}}) + "\n" for text in texts))


def conllu(sentences):
    return "".join(
        "".join(
            f"{n}\t{w}\t_\t{t}\t_\t_\t0\t_\t_\t_\n"
            for n, (w, t) in enumerate(zip(s.words, s.labels["pos"], strict=True), 1)
        )
        + "\n"
        for s in sentences
    )


def filler(draw, words=60):
    choices = 'the quiet harbour it\'s (see below) costs 12.50, "maybe" and [so] on; PARTS of DET\n'.split(" ")
    return " ".join(draw.choices(choices, k=words))


def mixed_corpus(folder, sentences, shards=4, documents=300, seed=0):
    """Shards of filler with some of the sentences in it, as text and as CoNLL-U."""
    draw = random.Random(seed)
    for number in range(shards):
        texts = [filler(draw) + f" {draw.random()}" for _ in range(documents)]
        for index in range(0, documents, 50):
            chosen = draw.sample(sentences, 2)
            texts[index] = conllu(chosen) if index % 100 else " ".join(chosen[0].words)
        write_shard(folder / f"{number:02}.jsonl.zst", texts, f"Subset {number % 2}")
    return folder


def scan_rows(store):
    """All that a scan stored, with each shard under its name alone."""
    return {
        view: sorted(
            repr({key: value.rpartition("/")[2] if key == "shard" else value for key, value in row.items()})
            for row in store.query(f"FROM {view}")
        )
        for view in SCAN_VIEWS
    }


def levels(store, task="pos", split="test", corpus="default"):
    query = "SELECT position, level FROM exposure WHERE task = ? AND split = ? AND corpus = ?"
    return {row["position"]: row["level"] for row in store.query(query, [task, split, corpus])}


def plain_counts(texts, labels=LABELS):
    """By label and kind of count, straight from the definitions."""
    counts = Counter()
    for text in texts:
        for label in (label for label in labels if label in text):
            before = counts.total()
            for match in re.finditer(f"(?={re.escape(label)})", text):
                start, end = match.start(), match.start() + len(label)
                left, right = text[start - 1] if start else "", text[end : end + 1]
                counts[label, "tab_delimited"] += left == right == "\t"
                if len(label) > 1:
                    counts[label, "occurrences"] += 1
                    counts[label, "whole_word"] += not (left.isalnum() or right.isalnum())
            counts[label, "documents"] += counts.total() > before
    return +counts


def stored_counts(store):
    names = ("occurrences", "whole_word", "tab_delimited", "documents")
    return +Counter({(row["label"], n): row[n] or 0 for row in store.query("FROM label_frequency") for n in names})


def visible(folder):
    """The content of each file that is not hidden, by its name below the folder."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}
