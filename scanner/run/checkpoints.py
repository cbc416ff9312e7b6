"""A checkpoint: what a worker found since the last one, in one or more shards. It commits whole or not at all."""

from bisect import insort
from collections import defaultdict
from dataclasses import astuple, dataclass, field
from operator import add
from typing import get_args, get_type_hints

from ...core.db.spool import Change
from ...core.db.tables import table_of
from ...core.wording import storable
from ..readers.blocks import Block
from ..search.jobs import Job
from ..search.rows import Findings, Hit, LabelCount

_MOST_ROWS, _MOST_NAMES = 100_000, 100
_ROW_TYPES = {table: get_args(rows)[0] for table, rows in get_type_hints(Findings).items()}
_COUNTS = LabelCount._fields.index("occurrences")


@dataclass
class Advance:
    """How far a pass got. The database takes it only if `from_line` is its checkpoint, so nothing counts twice."""

    shard_id: int
    pass_number: int
    from_line: int
    lines: int
    documents: int = 0
    bytes: int = 0
    bad_records: int = 0
    first_bad_record: str | None = None
    done: bool = False
    error: str | None = None
    layout: str | None = None
    fields: list[str] = field(default_factory=list)
    unread_fields: list[str] = field(default_factory=list)


class Checkpoint:
    def __init__(self) -> None:
        self._empty()

    def _empty(self) -> None:
        self._advances: list[Advance] = []
        self._rows = Findings()
        self._size = self._weight = 0

    def begin(self, job: Job, from_line: int, thresholds: dict[str, int]) -> None:
        """Go on with a shard. `thresholds` is kept up to date with the draws that can still enter its sample."""
        self._job, self._thresholds = job, thresholds
        if from_line == job.lines_done:  # else it goes on after a checkpoint, with the draws that it has
            self._lowest: dict[str, list[int]] = defaultdict(list)
        self.advance = Advance(job.shard_id, job.pass_number, from_line, from_line)
        self._counts: dict[tuple[str | None, str], list[int]] = defaultdict(lambda: [0] * 5)
        self._sample: list[tuple[int, Hit]] = []

    def add(self, block: Block, findings: Findings) -> None:
        advance, size = self.advance, int(block.sizes.sum())
        advance.lines = block.last_line
        advance.documents += len(block.sizes) - len(block.not_documents)
        advance.bytes += size
        advance.layout = block.format
        advance.fields = _names(advance.fields, block.fields)
        advance.unread_fields = _names(advance.unread_fields, block.unread)
        advance.bad_records += len(block.faults)
        if block.faults and not advance.first_bad_record:
            line = min(block.faults)
            advance.first_bad_record = f"line {line} is {block.faults[line]}."
        for count in findings.label_counts:
            totals = self._counts[count.subset, count.label]
            totals[:] = map(add, totals, count[_COUNTS:])
        for hit in findings.hits:
            if hit.draw is None:
                self._rows.hits.append(hit)
                self._weight += 1
            else:
                self._offer(hit, hit.draw)
        self._rows.documents += findings.documents
        self._rows.found_sentences += findings.found_sentences
        self._rows.text_matches += findings.text_matches
        self._size += size
        self._weight += len(findings.text_matches) + 10 * len(findings.found_sentences)

    def is_full(self, checkpoint_bytes: int) -> bool:
        """This depends only on the shards' content, so a job that is run twice gives the same checkpoints."""
        return self._size >= checkpoint_bytes or self._weight >= _MOST_ROWS

    def end(self, done: bool = False, error: str | None = None) -> None:
        """Leave the shard."""
        self.advance.done, self.advance.error = done, error and storable(error)
        self._advances.append(self.advance)
        self._rows.label_counts += [LabelCount(self._job.shard_id, *key, *sums) for key, sums in self._counts.items()]
        self._rows.hits += [hit for draw, hit in self._sample if draw <= self._thresholds.get(hit.label, draw)]

    def take(self) -> bytes:
        """The encoded change. The checkpoint is then empty."""
        tables = {name: table_of(row_type, getattr(self._rows, name)) for name, row_type in _ROW_TYPES.items()}
        advances = table_of(Advance, list(map(astuple, self._advances))).rename_columns({"pass_number": "pass"})
        self._empty()
        return Change("scan_piece", tables | {"advances": advances}).to_bytes()

    def _offer(self, hit: Hit, draw: int) -> None:
        self._sample.append((draw, hit))
        insort(lowest := self._lowest[hit.label], draw)
        del lowest[self._job.sample_size :]
        if len(lowest) == self._job.sample_size:
            self._thresholds[hit.label] = lowest[-1]


def _names(known: list[str], more: frozenset[str]) -> list[str]:
    return sorted({*known, *(storable(name)[:100] for name in more)})[:_MOST_NAMES]
