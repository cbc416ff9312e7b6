"""The Matcher as a filter: `check_many` against a scan, and `check` beside datatrove's n-gram filter, in CPU time.

python -m benchmarks.filtering PILE_FOLDER TUNING_FOLDER BENCHMARK... --peers PYTHON

TUNING_FOLDER holds fine-tuning data as JSON or JSON lines. For PYTHON, see peers.py.
"""

import argparse
import json
import pickle
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median

import orjson

from benchmarks.timing import scan, warm_up
from tagleak.core import Store, add_datasets
from tagleak.core.files import read_bytes
from tagleak.core.records import document_of
from tagleak.matching import Matcher

BATCH = 1000  # records, as `datasets` gives them
SHORT, SHORT_RECORDS = 500, 3000  # the most characters of a short record, and how many are timed


def records_in(folder: Path) -> list[dict]:
    contents = (read_bytes(path) for path in sorted(folder.iterdir()))
    return [one for data in contents for one in (json.loads(data) if data[:1] == b"[" else parsed(data.splitlines()))]


def parsed(lines: list[bytes]) -> list[dict]:
    return list(map(orjson.loads, lines))


def written(path: Path, records: list[dict]) -> Path:
    path.write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in records))
    return path


def cpu_seconds(work: Callable[[], object]) -> float:
    """Those of this process, and of the commands that it waits for."""

    def now() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = now()
    work()
    return now() - start


def filter_file(matcher: Matcher, path: Path) -> None:
    with open(path, "rb") as lines:
        while batch := list(islice(lines, BATCH)):
            matcher.check_many(parsed(batch))


def against_a_scan(matcher: Matcher, database: Path, path: Path, rounds: int) -> None:
    """Both read and parse the same file. The scan's start-up, which a filter has too, is taken off."""
    arguments, scans, filters = (database.parent, path, "--workers", 1), [], []
    for _ in range(rounds):
        start_up = cpu_seconds(lambda: warm_up(*arguments, start_from=database))
        scans.append(cpu_seconds(lambda: scan(*arguments, start_from=database)) - start_up)
        filters.append(cpu_seconds(lambda: filter_file(matcher, path)))
    megabytes = path.stat().st_size / 1e6
    theirs, ours = megabytes / median(scans), megabytes / median(filters)
    print(f"{path.stem}, {megabytes:.0f} MB: scan {theirs:.1f} MB/s, check_many {ours:.1f} MB/s, {ours / theirs:.0%}")


def one_at_a_time(matcher: Matcher, database: Path, records: list[dict], python: str | None) -> None:
    texts = [text for record in records if len(text := document_of(record).text) <= SHORT]
    texts = random.Random(0).sample(texts, min(len(texts), SHORT_RECORDS))
    path = written(database.with_name("short.jsonl"), [{"text": text} for text in texts])
    lines = path.read_bytes().splitlines()
    seconds = {
        "check": cpu_seconds(lambda: [matcher.check(json.loads(line)["text"]) for line in lines]),
        "check_many": cpu_seconds(lambda: filter_file(matcher, path)),
    }
    if python:
        questions = database.with_name("questions.txt")
        rows = Store(database).query("SELECT question FROM items")
        questions.write_text("\n".join(" ".join(row["question"].split()) for row in rows))
        command = [python, "-I", Path(__file__).with_name("peers.py"), "datatrove", questions, path]
        speed = float(subprocess.run(command, check=True, capture_output=True).stdout)
        seconds["datatrove"] = path.stat().st_size / 1e6 / speed
    print(f"{len(texts):,} records of {sum(map(len, texts)) / len(texts):.0f} characters on average:")
    for name, total in seconds.items():
        print(f"  {name}: {1e6 * total / len(texts):.0f} microseconds a record")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pile", type=Path)
    parser.add_argument("tuning", type=Path)
    parser.add_argument("benchmarks", type=Path, nargs="+")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--copies", type=int, default=4, help="of the Pile sample")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    matcher, tuning = Matcher.from_files(options.benchmarks), records_in(options.tuning)
    print(f"The matcher pickles to {len(pickle.dumps(matcher)) / 1e6:.1f} MB.")
    matcher.check_many(tuning[::100])
    with tempfile.TemporaryDirectory() as name:
        add_datasets(Store(database := Path(name, "benchmarks.duckdb")), options.benchmarks)
        pile = written(Path(name, "pile.jsonl"), records_in(options.pile) * options.copies)
        warm_up(database.parent, pile, start_from=database)
        for path in (pile, written(Path(name, "tuning.jsonl"), tuning)):
            against_a_scan(matcher, database, path, options.rounds)
        one_at_a_time(matcher, database, tuning, options.peers)


if __name__ == "__main__":
    main()
