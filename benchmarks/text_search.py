"""The speed of whole scans, each as a ratio to a peer, and beside the bar that it should reach.

python -m benchmarks.text_search PILE_FOLDER --db DATABASE_WITH_DATASETS [--peers PYTHON] [--gigabytes 2.5]
    [--earlier ITS_TAGLEAK ITS_DATABASE]

The commands take turns for some rounds, and each figure is the median.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.timing import Timing, bare, repeated, ripgrep, scan, timed, warm_up
from tagleak.core import Store
from tagleak.core.files import read_bytes
from tagleak.scanner.run.pool import cores

SHARDS = 8
IMPORTS = "import duckdb, pyarrow, numpy"
KERNELS = IMPORTS + "; from tagleak.scanner.readers.json_lines import load_kernel; load_kernel()"
RATIOS = [  # a title, the commands whose times are divided, and the bar
    ("zstd -dc | rg, as a share of bare decompression", "bare", "zstd -dc | rg", ""),
    ("scan --labels-only, as a share of it", "bare", "labels", "at least 0.5"),
    ("scan, as a share of it", "bare", "scan", "at least 0.35"),
    ("scan --labels-only, in times an earlier release's", "labels", "earlier labels", "at most 1"),
    ("scan, likewise", "scan", "earlier scan", "at most 1"),
    ("two workers against one", "scan, one worker", "scan, two workers", "at least 1.8"),
    ("the same for bare decompression", "bare, one process", "bare", ""),
    ("a scan of one document, in times the imports", "one document", "imports", "at most 4"),
    ("the imports with numba and one kernel, likewise", "imports and a kernel", "imports", ""),
]


def commands(options, folder, shards):
    (folder / "one.jsonl").write_bytes(read_bytes(min(options.pile.glob("*.zst"))).partition(b"\n")[0])
    run = partial(scan, folder, start_from=options.db)
    timers = {
        "bare": partial(bare, shards),
        "labels": partial(run, *shards, "--labels-only"),
        "scan": partial(run, *shards),
        "scan, one worker": partial(run, *shards, "--workers", 1),
        "bare, one process": partial(bare, shards, 1),
        "imports": partial(timed, [sys.executable, "-c", IMPORTS]),
        "imports and a kernel": partial(timed, [sys.executable, "-c", KERNELS]),
        "one document": partial(run, folder / "one.jsonl"),
    }
    if options.earlier:
        earlier = partial(scan, folder, *shards, start_from=options.earlier[1], tagleak=options.earlier[:1])
        earlier("--limit", 1)  # which compiles its kernels
        timers |= {"earlier labels": partial(earlier, "--labels-only"), "earlier scan": earlier}
    if cores() != 2:
        timers["scan, two workers"] = partial(run, *shards, "--workers", 2)
    if shutil.which("rg") and shutil.which("zstd"):
        timers["zstd -dc | rg"] = partial(ripgrep, shards)
    return timers


def medians(timers, rounds):
    results = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    timings = {}
    for name in timers:
        seconds, memory = zip(*((one[name].seconds, one[name].worker_megabytes) for one in results), strict=True)
        timings[name] = Timing(median(seconds), max(memory))
        worker = f", {max(memory):.0f} MB a worker" if max(memory) > 50 else ""
        print(f"{name:24}{median(seconds):7.2f} s ({min(seconds):.2f} to {max(seconds):.2f}){worker}")
    return {"scan, two workers": timings["scan"]} | timings


def compare_with_peers(options, folder, ours):
    sentences = [" ".join(row["words"]) for row in Store(options.db).query("SELECT words FROM sentences")]
    (folder / "sentences").write_text("\n".join(sentences))
    (folder / "lines").write_bytes(read_bytes(min(options.pile.glob("*.zst"))))
    for peer in ("janitor", "datatrove"):
        command = [options.peers, Path(__file__).with_name("peers.py"), peer, folder / "sentences", folder / "lines"]
        theirs = float(subprocess.check_output(command).split()[-1]) * cores()
        print(f"{peer} (one core, times {cores()}): {theirs:.2f} MB/s; the scan is {ours / theirs:.0f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pile", type=Path)
    parser.add_argument("--db", type=Path, required=True)
    parser.add_argument("--peers", help="a Python that has the packages named in peers.py")
    parser.add_argument("--earlier", nargs=2, type=Path, help="the command of another release, and a database of that")
    parser.add_argument("--gigabytes", type=float, default=2.5)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shards, megabytes = repeated(options.pile, folder / "shards", options.gigabytes, SHARDS)
        warm_up(folder, *shards, start_from=options.db)
        print(f"{megabytes:,.0f} MB on {cores()} cores. Times include start-up.", flush=True)
        timings = medians(commands(options, folder, shards), options.rounds)
        for title, above, below, bar in RATIOS:
            ratio = f"{timings[above].seconds / timings[below].seconds:.2f}" if below in timings else "not run"
            print(f"{title:52}{ratio:>8}  {bar}")
        if options.peers:
            compare_with_peers(options, folder, megabytes / timings["scan"].seconds)


if __name__ == "__main__":
    main()
