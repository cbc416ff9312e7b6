"""`scan --labels-only` against bare decompression and plain Python, with one shard for each core.

python -m benchmarks.label_scan PILE_FOLDER [--gigabytes 5] [--treebank FILE]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import LABELS, bare, repeated, scan, show, timed, warm_up
from tagleak.core.compression import zstd
from tagleak.core.files import read_text
from tagleak.scanner.run.pool import cores

PLAIN = """
import ahocorasick, collections, json, sys
from tagleak.core.compression import zstd
automaton, counts = ahocorasick.Automaton(), collections.Counter()
for label in sys.argv[2:]:
    automaton.add_word(label, label)
automaton.make_automaton()
for line in zstd.open(sys.argv[1]):
    counts.update(label for _, label in automaton.iter(json.loads(line)["text"]))
"""


def all_conllu(treebank: Path, path: Path, megabytes: int) -> float:
    sentences = read_text(treebank).split("\n\n")
    texts = ("\n\n".join(sentences[first : first + 50]) for first in range(0, len(sentences), 50))
    content = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    copies = megabytes * 10**6 // len(content) + 1
    path.write_bytes(zstd.compress(content) * copies)
    return len(content) * copies / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pile", type=Path)
    parser.add_argument("--gigabytes", type=float, default=5)
    parser.add_argument("--treebank", type=Path, help="default: EWT dev, in ../ud beside the Pile's folder")
    options = parser.parse_args()
    treebank = options.treebank or options.pile.parent / "ud" / "UD_English-EWT" / "en_ewt-ud-dev.conllu"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shards, megabytes = repeated(options.pile, folder / "large", options.gigabytes, cores())
        tenth, fewer = repeated(options.pile, folder / "small", options.gigabytes / 10, cores())
        warm_up(folder, *tenth)
        print(f"{megabytes:,.0f} MB on {cores()} cores. Times include start-up.")
        timing = bare(shards)
        speed = show("bare decompression", megabytes, timing, megabytes / timing.seconds)
        plain = timed(*([sys.executable, "-c", PLAIN, shard, *LABELS] for shard in tenth))
        show("json.loads and pyahocorasick (on a tenth)", fewer, plain, speed)
        whole, part = (scan(folder, *some, "--labels-only") for some in (shards, tenth))
        show("scan --labels-only", megabytes, whole, speed)
        show("scan --labels-only (on a tenth)", fewer, part, speed)
        show("the difference, so without start-up", megabytes - fewer, whole - part, speed)
        show("bare decompression again", megabytes, bare(shards), speed)
        dense = all_conllu(treebank, folder / "conllu.jsonl.zst", 160)
        timing = scan(folder, folder / "conllu.jsonl.zst", "--labels-only", "--workers", 1)
        show("scan --labels-only, all CoNLL-U, one worker", dense, timing, speed)


if __name__ == "__main__":
    main()
