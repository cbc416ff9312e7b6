"""The processor time of adding a large benchmark, against that of `json.loads` on its lines.

python -m benchmarks.adding [--items 100000]
"""

import argparse
import json
import random
import string
import tempfile
import time
from pathlib import Path

from tagleak.core import Store, add_datasets


def lines_of(items: int) -> list[str]:
    """Questions of 45 words, each with four choices."""
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=draw.randint(2, 8))) for _ in range(20_000)]
    records = (
        {"question": " ".join(draw.choices(words, k=45)), "choices": draw.sample(words, 4), "answer": number % 4}
        for number in range(items)
    )
    return list(map(json.dumps, records))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    lines = lines_of(parser.parse_args().items)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "test.jsonl")).write_text("\n".join(lines))
        started = time.process_time()
        items = len(list(map(json.loads, lines)))
        parsed = time.process_time()
        add_datasets(Store(Path(folder, "tagleak.duckdb")), path)
        bare, adding = parsed - started, time.process_time() - parsed
    print(f"{items:,} items: json.loads {bare:.2f} s, data add {adding:.1f} s, {adding / bare:.0f} times as long")


if __name__ == "__main__":
    main()
