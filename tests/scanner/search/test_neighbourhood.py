"""The same rows however the work is cut."""

import random
from dataclasses import replace

import pytest

from tagleak.core import Store, add_datasets
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tagleak.scanner.readers import blocks
from tests.corpora import levels, write, write_shard
from tests.matching.cases import story
from tests.matching.conftest import columns

ROWS = "SELECT position, line, level, reason FROM overlap WHERE corpus = ? ORDER BY ALL"
SHORT = ["Thank you for all of your kind help .", "Ask Ada/B-PER now .", "We shall see about that next week ."]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Long sentences are leaks, and short ones are leaks only within 20 records of those."""
    folder, draw = tmp_path_factory.mktemp("neighbourhood"), random.Random(0)
    long = [story(first + 15, first) for first in range(0, 60, 15)]
    add_datasets(store := Store(folder / "db"), [write(folder / "set" / "test.txt", columns([*long, *SHORT]))])
    short = [SHORT[0], "Ask Ada now.\n\nAda: person", SHORT[2]]
    texts = [long[n // 70] if n % 70 == 30 else draw.choice([*short, "Nothing here.", "Nor here."]) for n in range(280)]
    scan(store, settings := ScanSettings([write_shard(folder / "a.jsonl", texts)], corpus="whole", workers=1))
    return store, settings, store.query(ROWS, ["whole"])


def test_neighbours_reach_twenty_records(study):
    store, _, rows = study
    distances = {abs((row["line"] - 1) % 70 - 30) for row in rows}
    assert max(distances) == 20 and {row["position"] for row in rows} == set(range(7))
    assert levels(store, "ner", corpus="whole")[5] == "labelled"


@pytest.mark.parametrize("size", [150, 700, 3000])
def test_where_a_block_ends_changes_nothing(study, monkeypatch, size):
    store, settings, rows = study
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    scan(store, replace(settings, corpus=f"blocks of {size}"))
    assert store.query(ROWS, [f"blocks of {size}"]) == rows


def test_a_resume_changes_nothing(study):
    store, settings, rows = study
    for limit in (20, 105, 279, None):
        shards = scan(store, replace(settings, corpus="resumed", limit=limit)).shards
        assert [(row["status"], row["documents"]) for row in shards] == [
            ("partial", limit) if limit else ("complete", 280)
        ]
    assert store.query(ROWS, ["resumed"]) == rows


def test_a_cleaned_corpus_shows_no_new_leak(study, tmp_path):
    store, settings, _ = study
    clean_corpus(store, "whole", tmp_path / "clean")
    scan(store, replace(settings, shards=[tmp_path / "clean" / "a.jsonl"], corpus="cleaned"))
    assert store.query(ROWS, ["cleaned"]) == []
