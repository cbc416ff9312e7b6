"""`clean dataset` writes each format back in its own form."""

import json

import pyarrow.parquet as pq
import pytest

from tagleak.core import DatasetSettings
from tagleak.core.datasets.rewriting import files_without
from tagleak.core.datasets.splits import read_datasets
from tagleak.core.files import read_bytes
from tagleak.scanner import ScanSettings, clean_dataset, scan
from tests.core.datasets.published import BIRDS, as_arrow, as_csv, as_lines, as_parquet, as_squad
from tests.corpora import write, write_shard

LEAKED = "Which of the birds that winter on the cliffs of Velsund lays a single speckled egg"
KEPT = "How many ferries crossed from the mainland to Orrin before the breakwater was built"


def asked(texts):
    return [{"question": text, "choices": BIRDS, "answer": 0} for text in texts]


def ontonotes(texts):
    rows = ("".join(f"a 0 {n} {word} NN * - - - - * -\n" for n, word in enumerate(text.split())) for text in texts)
    return "#begin document (a); part 000\n" + "".join(row + "\n" for row in rows) + "#end document\n"


FORMATS = {
    "mmlu/birds_test.csv": lambda texts: as_csv([[text.replace(" the ", "\nthe "), *BIRDS, "A"] for text in texts]),
    "table/test.csv": lambda texts: as_csv([["Question", "Answer"], *([text, "7"] for text in texts)]),
    "lines/test.jsonl.gz": lambda texts: as_lines(asked(texts)),
    "bbh/birds.json": lambda texts: json.dumps({"canary": "x", "examples": asked(texts)}),
    "squad/test.json": as_squad,
    "parquet/test.parquet": lambda texts: as_parquet(asked(texts)),
    "saved/test/data-0.arrow": lambda texts: as_arrow(asked(texts)),
    "ontonotes/test.gold_conll": ontonotes,
    "offsets/test.jsonl": lambda texts: as_lines({"text": text, "spans": [[0, 3, "X"]]} for text in texts),
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_copy_is_the_file_as_it_would_be_without_the_leak(tmp_path, name):
    path = write(tmp_path / name, FORMATS[name]([LEAKED, KEPT]))
    [splits] = read_datasets([path], DatasetSettings()).values()
    copy = tmp_path / "copy"
    copy.write_bytes(files_without(splits["test"].files[0], {0})[path])
    expected = write(tmp_path / "expected" / name, FORMATS[name]([KEPT]))
    read = pq.read_table if name.endswith(".parquet") else read_bytes
    assert read(copy) == read(expected) and copy.read_bytes()[:2] == expected.read_bytes()[:2]


def test_a_benchmark_is_cleaned_and_can_be_added_again(store, tmp_path):
    for name, text in (("sums/1.json", LEAKED), ("sums/2.json", KEPT)):
        write(tmp_path / "quiz" / "test" / name, json.dumps({"problem": text, "solution": "1"}, indent=4))
    other = "Which visitor to the marshes below Kessick builds its nest from stolen fishing twine"
    write(tmp_path / "quiz" / "dev" / "data-0.arrow", as_arrow(asked([other])))
    write(tmp_path / "quiz" / "dev" / "state.json", "{}")
    shard = write_shard(tmp_path / "a.jsonl", [LEAKED, "\n".join([other, *BIRDS])])
    scan(store, ScanSettings([shard], datasets=[tmp_path / "quiz"]))
    clean_dataset(store, "quiz", out := tmp_path / "out")
    assert sorted(path.name for path in out.rglob("[!.]*.*")) == ["2.json", "data-0.arrow", "state.json"]
    splits = read_datasets([out], DatasetSettings())["out"]
    assert {name: [s.item.question for s in part.sentences] for name, part in splits.items()} == {
        "dev": [],
        "test": [KEPT],
    }
