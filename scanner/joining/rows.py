"""Matching a batch of found sentences, whose labels need no reading since a lexer has parted them from the words."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from ...core.db.store import Row
from ...core.packing import packed
from ...matching.measuring.answers.agreement import judge
from ...matching.measuring.answers.records import Answer, Reading, Record
from ...matching.search import Search
from .stream import Labelled, Stream


def annotated_matches(search: Search, found: list[Row]) -> Iterator[Row]:
    """For each document, task and matched sentence, the best copy."""
    streams = [Stream(list(rows)) for _, rows in groupby(found, itemgetter("shard_id", "line"))]
    copies: dict[tuple[int, int], tuple[Labelled, dict[str, int]]] = {}  # with the best column for each task

    def read(record: Record, row: int) -> Reading:
        sentence, places = search.targets.sentence(row), [place for place in record.copy.places if place]
        span = places[0][0], places[-1][1]
        copy = streams[record.copy.document.number].labelled(*span, sentence)
        tasks = () if sentence.item else sentence.labels or ["none"]
        verdicts = {task: judge(copy.columns, copy.compared, sentence.labels.get(task), task) for task in tasks}
        copies[record.copy.first, row] = copy, {task: verdict.column for task, verdict in verdicts.items()}
        return Reading([Answer(task, v.labelled, v.agreement, [span], v.is_open) for task, v in verdicts.items()])

    text, offsets = packed([stream.text.encode() for stream in streams])
    matches = search.matches(text, offsets, range(len(streams)), np.ones(len(search.targets.kind), bool), read)
    answers = [
        (match, answer)
        for match in matches
        if match.is_exposed and not match.evidence.is_item
        for answer in match.answers
    ]
    answers.sort(
        key=lambda pair: (pair[1].labelled, pair[0].evidence.coverage, pair[1].agreement or 0, -pair[0].copy.first)
    )
    for match, answer in {(m.line, m.row, a.task): (m, a) for m, a in answers}.values():
        stream, (copy, columns) = streams[match.copy.document.number], copies[match.copy.first, match.row]
        first, last = stream.sentence_at(copy.words.start), stream.sentence_at(copy.words.stop - 1)
        yield (
            {key: first[key] for key in ("shard_id", "line", "start", "shape")}
            | dict(zip(("dataset_id", "split", "position"), search.targets.identity(match.row), strict=True))
            | {"end": last["end"], "task": answer.task, "similarity": match.evidence.coverage}
            | {"labelled": answer.labelled, "agreement": answer.agreement, "labels": copy.columns[columns[answer.task]]}
            | {"reason": match.verdict and match.verdict.reason, "evidence": match.evidence.as_json()}
            | {"words": stream.words[copy.words.start : copy.words.stop]}
        )
