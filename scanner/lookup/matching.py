"""Putting fetched text through the scanner, as a corpus whose one shard is the index."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.db.store import Row, Store, Writer
from ...core.identity import digest
from ...core.packing import packed
from ...core.progress import waiting_for
from ..readers.blocks import Block
from ..readers.shards import Shard
from ..run.checkpoints import Checkpoint
from ..run.identity import shard_id
from ..run.planning import due_jobs, register
from ..run.running import CHECKPOINT_BYTES
from ..search.block_scan import BlockScanner
from ..search.jobs import Plan
from ..search.loading import search_for
from ..settings import ScanSettings
from .passages import GAP, SOURCE, record_of, stitched


def register_index(store: Store, writer: Writer, scan: ScanSettings, identity: str) -> dict[int, Shard]:
    """The index as a shard. Like a file that grew, it has changed when more was fetched, and is then matched anew."""
    writer.flush()
    stamp = digest([identity, store.run("reads/index_stamp", {"corpus": scan.corpus})])
    shard = Shard(str(scan.shards[0]), None, stamp, "")
    shards = {shard_id(shard, scan): shard}
    if older := store.run("reads/older_index_shards", {"corpus": scan.corpus, "stamp": stamp}):
        writer.put("drop_shards", {"dropped": older})
        writer.flush()
    register(store, writer, shards, scan)
    return shards


def match_fetched(store: Store, writer: Writer, scan: ScanSettings, identity: str) -> None:
    """Search all that was fetched for every dataset, wherever that is still to do."""
    jobs = due_jobs(store, register_index(store, writer, scan, identity), scan)
    labels = tuple(row["label"] for row in store.run("reads/corpus_labels", {"corpus": scan.corpus}))
    checkpoint = Checkpoint()
    for job in jobs:
        with waiting_for("Matching the fetched text"):
            search = search_for(store, job.searches.datasets) if job.searches.datasets else None
            plan = Plan(replace(scan.reading, id_field=SOURCE), labels, search, None, CHECKPOINT_BYTES)
            scanner = BlockScanner(job, plan)
            checkpoint.begin(job, job.lines_done, {})
            for block, findings in scanner.findings(map(scanner.scan, _blocks(store, scan.corpus, job.lines_done))):
                # Labels reveal sentences here, but the fetched text is no sample to count them in.
                checkpoint.add(block, replace(findings, label_counts=[], hits=[]))
                if checkpoint.is_full(CHECKPOINT_BYTES):
                    checkpoint.end()
                    writer.put_encoded(checkpoint.take())
                    checkpoint.begin(job, block.last_line, {})
            checkpoint.end(done=True)
            writer.put_encoded(checkpoint.take())


def _blocks(store: Store, corpus: str, first: int) -> Iterator[Block]:
    while rows := store.run("reads/fetched_documents", {"corpus": corpus, "first": first}):
        yield from map(_block, rows)
        first = rows[-1]["document"] + 1


def _block(row: Row) -> Block:
    """A document's line is its number in the index, from 1."""
    text, offsets = packed([GAP.join(stitched(row["texts"])).encode()])
    return Block(row["document"] + 1, text, offsets, np.diff(offsets), {}, lambda _: record_of(row["metadata"]))
