"""Real corpora and datasets, whose leaks are known. These skip where the data is absent."""

import csv
import json
import random

import pytest

from tagleak.core import Store, add_datasets, load_sentences
from tagleak.core.folding import fold
from tagleak.core.spans import spans
from tagleak.scanner import ScanSettings, clean_corpus, scan
from tests.corpora import levels, write, write_shard

TAGGING = "ud/UD_English-EWT ud/UD_English-GUM ud/UD_English-PUD ud/UD_French-GSD conll2003 conll2000 wnut17".split()
WRONG = {"PER": "LOC", "LOC": "ORG", "ORG": "MISC", "MISC": "PER"}


@pytest.fixture(scope="module")
def tagging(tmp_path_factory, shared_data):
    store = Store(tmp_path_factory.mktemp("tagging") / "db")
    add_datasets(store, [shared_data / name for name in TAGGING])
    return store


def listed(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def levels_in(store, folder):
    problems = scan(store, ScanSettings([folder], corpus=folder.name, layout="files")).problems
    assert ["not UTF-8" in row["error"] for row in problems] == [True] * 2 * (folder.name == "wild")
    rows = store.query("SELECT parse_filename(shard) AS file, * FROM overlap WHERE corpus = ?", [folder.name])
    return {(row["file"], row["dataset"], row["split"], str(row["position"])): row["level"] for row in rows}


def test_the_pile_has_its_two_leaks_and_no_other(tagging, shared_data):
    scan(tagging, ScanSettings([shared_data / "pile"], corpus="pile"))
    rows = tagging.query("FROM overlap WHERE corpus = 'pile' ORDER BY split, position")
    assert [(row["dataset"], row["position"], row["line"], row["level"]) for row in rows] == [
        *(("UD_English-EWT", position, 32, "text") for position in range(667, 678)),
        *(("UD_English-EWT", position, 1651, "labelled") for position in range(11896, 11904)),
    ]


def test_files_in_many_shapes(tagging, shared_data):
    level = levels_in(tagging, shared_data / "wild")
    known = [tuple(row.values()) for row in listed(shared_data / "wild-sentences.tsv")]
    assert sum(key in level for key in known) >= 0.99 * len(known)
    for start, expected in (("UD_Japanese", "text"), ("tagger__", "labelled"), ("gum__GUM_news", "annotated")):
        assert {level[key] for key in known if key[0].startswith(start)} == {expected}
    unrelated = [line.split("\t")[0] for line in (shared_data / "wild-files.tsv").open() if "\tunrelated\t" in line]
    assert tagging.query("FROM found_sentences WHERE list_contains(?, parse_filename(shard))", [unrelated]) == []
    assert [key for key in level if key[0] in unrelated or key[0].startswith(("opennlp__es", "opennlp__conllx"))] == []


def test_files_of_spans(tagging, shared_data):
    level = levels_in(tagging, shared_data / "wild-spans")
    rows = [row for row in listed(shared_data / "wild-spans.tsv") if int(row["letters"]) >= 25]

    def share(labels, levels):
        found = [level.get(tuple(row.values())[:4]) in levels for row in rows if row["labels"] in labels]
        return sum(found) / len(found)

    assert share(("gold", "other", "none", "either"), ("labelled", "annotated", "text")) >= 0.99
    assert share(("gold",), ("labelled",)) >= 270 / 275 - 0.01 and share(("other", "none"), ("labelled",)) <= 0.01


def test_files_of_questions(store, shared_data):
    add_datasets(store, sorted((shared_data / "benchmarks").iterdir()))
    level = levels_in(store, shared_data / "wild-items")
    items = {
        (r["dataset"], r["file"], str(r["row"])): (r["split"], str(r["position"])) for r in store.query("FROM items")
    }
    rows = listed(shared_data / "wild-items.tsv")
    for row in rows:
        row["level"] = level.get((row["document"], row["dataset"], *items[row["dataset"], row["file"], row["row"]]))
    copies = [row for row in rows if row["copy"] in ("exact", "edited")]
    judged = [
        (row["level"] == "labelled") == (row["gold_answer"] == "yes")
        for row in copies
        if row["gold_answer"] != "either"
    ]
    assert sum(bool(row["level"]) for row in copies) >= 0.99 * len(copies) and sum(judged) >= 0.99 * len(judged)
    assert sum(bool(row["level"]) for row in rows if row["copy"] == "decoy") == 0
    leakage = scan(store, ScanSettings([shared_data / "pile"], corpus="pile")).leakage
    total = {key: sum(row[key] for row in leakage) for key in ("sentences", "too_short", "clean")}
    assert total["too_short"] < 0.05 * total["sentences"] == 0.05 * (total["too_short"] + total["clean"])


def test_a_test_split_as_shuffled_chats(store, shared_data, tmp_path):
    [dataset] = add_datasets(store, [shared_data / "conll2003-iob2"])
    sentences = load_sentences(store, dataset.name, "test")
    entities = [[(" ".join(s.words[a:b]), kind) for kind, a, b in spans(s.labels["ner"])] for s in sentences]
    long = [n for n, s in enumerate(sentences) if entities[n] and len(fold(" ".join(s.words))) >= 25]
    order = random.Random(0).sample(range(len(sentences)), len(sentences))
    for corpus, name in (("labelled", str), ("annotated", WRONG.get)):
        turns = (
            (
                f"List the entities: {' '.join(sentences[n].words)}",
                "\n".join(f"{e}: {name(k)}" for e, k in entities[n]) or "None",
            )
            for n in order
        )
        chats = ({"messages": [{"role": "user", "content": a}, {"role": "assistant", "content": b}]} for a, b in turns)
        scan(
            store, ScanSettings([write(tmp_path / f"{corpus}.jsonl", "\n".join(map(json.dumps, chats)))], corpus=corpus)
        )
        level = levels(store, "ner", corpus=corpus)
        assert "clean" not in level.values() and sum(level[n] == corpus for n in long) >= 0.95 * len(long)
    dropped = {order[row["line"] - 1] for row in clean_corpus(store, "labelled", tmp_path / "clean")}
    assert [" ".join(sentences[n].words) for n in order if entities[n] and n not in dropped] == []


def test_the_made_up_shapes_and_numbers(store, shared_data):
    faults = shared_data.parent / "faults"
    add_datasets(store, [faults / "mini"])
    scan(store, ScanSettings([faults / "shapes.jsonl", faults / "numbers.jsonl"], text_fields="text"))
    rows = store.query("SELECT parse_filename(shard) AS file, * FROM overlap")
    expected = [json.loads(line) for line in (faults / "shapes.jsonl").read_text().splitlines()]
    found = {(row["line"], row["position"], row["level"]) for row in rows if row["file"] == "shapes.jsonl"}
    assert found == {(line, row["position"], row["level"]) for line, row in enumerate(expected, 1)}
    assert {row["method"] for row in rows if row["file"] == "numbers.jsonl"} <= {"near"}


@pytest.mark.parametrize("name", ["Chinese-GSD", "Arabic-PUD", "Vietnamese-VTB", "French-GSD"])
def test_planted_treebank_sentences(store, tmp_path, shared_data, name):
    [dataset] = add_datasets(store, [shared_data / "ud" / f"UD_{name}"])
    texts = [s.surface or " ".join(s.words) for s in load_sentences(store, dataset.name, "test")]
    texts = [text.replace(" ", "") for text in texts] if name.startswith("Chinese") else texts
    scan(store, ScanSettings([write_shard(tmp_path / "a.jsonl", texts)]))
    found = list(levels(store).values())
    assert "clean" not in found and found.count("text") >= 0.95 * len(texts)
