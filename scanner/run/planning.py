"""Registering a scan's shards, and working out what is still to be done in each."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict

from ...core.db.store import Row, Store, Writer
from ...core.rules import RULES
from ...core.tagsets import MAX_LABELS, POS_TAGS, UPOS, builtin_tagsets, resolve_tagset
from ..readers.shards import Shard
from ..search.jobs import Job, Searches
from ..settings import ScanSettings
from .outdated import drop
from .stored import stored_settings

_SAMPLE_IN_CORPUS, _SAMPLE_IN_SHARD = 6000, range(1, 201)  # sampled hits for each label
_TASK_BYTES, _TASK_SHARDS = 32 << 20, 1000


def chosen_tagsets(store: Store, settings: ScanSettings, keeps_stored: bool) -> dict[str, tuple[str, ...]]:
    """The given tagsets, or else the stored or built-in ones, and whatever other labels the datasets have."""
    builtin = builtin_tagsets()
    stored = store.run("reads/corpus_tagsets", {"corpus": settings.corpus}) if keeps_stored else []
    usual = {row["tagset"]: tuple(row["labels"]) for row in stored} or dict(builtin)
    tagsets = dict(map(resolve_tagset, map(str, settings.tagsets))) or usual
    for row in store.run("reads/dataset_labels"):
        # Penn tags such as IN and CD are in most documents. They reveal sentences, but are counted only if asked for.
        labels = set(row["labels"]) - (POS_TAGS - UPOS)
        if len(labels) < len(row["labels"]) / 2 or len(labels) > MAX_LABELS:
            continue
        missing = labels.difference(*tagsets.values())
        tagsets |= {name: known for name, known in builtin.items() if not missing.isdisjoint(known)}
        if others := labels.difference(*tagsets.values()):
            name = f"{row['dataset']}:{row['task']}"
            tagsets[name] = tuple(sorted(others.union(tagsets.get(name, ()))))
    return tagsets


def register(
    store: Store,
    writer: Writer,
    shards: dict[int, Shard],
    settings: ScanSettings,
    keeps_tagsets: bool = False,
    optional: Collection[int] = (),
) -> None:
    """Give every shard a pass for what none of its passes looks for. One that changed loses its rows.

    `optional` are the ids of searches for paraphrases or translations.
    """
    passes: dict[int, list[Row]] = defaultdict(list)
    with store.snapshot():
        tagsets = chosen_tagsets(store, settings, keeps_tagsets)
        datasets = set() if settings.labels_only else {row["dataset_id"] for row in store.run("reads/dataset_ids")}
        for row in store.run("reads/passes", {"corpus": settings.corpus}):
            passes[row["shard_id"]].append(row)
    labels = {label for tagset in tagsets.values() for label in tagset}
    paths = {shard.path for shard in shards.values()}
    changed = [rows[0] for key, rows in passes.items() if key not in shards and rows[0]["path"] in paths]
    drop(writer, changed, "changed, or read with other settings or by an earlier release")
    sample_size = min(max(_SAMPLE_IN_CORPUS // len(shards), _SAMPLE_IN_SHARD[0]), _SAMPLE_IN_SHARD[-1])
    needs: dict[Searches, list[int]] = defaultdict(list)
    everything = Searches(tuple(sorted(labels)), tuple(sorted({*datasets, *optional})), not settings.labels_only)
    for key in shards:
        needs[_missing(everything, passes[key]) if key in passes else everything].append(key)
    reading = {loose: stored_settings(settings.reading, loose) for loose in (False, True)}
    writer.put(
        "register_scan",
        {
            "shards": [
                {"shard_id": key, "corpus": settings.corpus, "path": shard.path, "name": shard.name}
                | {"size": shard.size, "stamp": shard.stamp, "fingerprint": shard.fingerprint}
                | {"settings": reading[shard.among_loose_files]}
                for key, shard in shards.items()
            ],
            "searches": [
                asdict(searches)
                | {"sample_size": sample_size, "shard_ids": keys, "rules": RULES}
                | {"is_optional": not (searches.labels or searches.all_shapes or datasets & set(searches.datasets))}
                | {"passes": [max((row["pass"] + 1 for row in passes.get(key, ())), default=0) for key in keys]}
                for searches, keys in needs.items()
            ],
            "tagsets": [
                {"corpus": settings.corpus, "tagset": name, "label": label}
                for name, tagset in tagsets.items()
                for label in tagset
            ],
        },
    )
    writer.flush()


def _missing(wanted: Searches, passes: list[Row]) -> Searches:
    return Searches(
        tuple(sorted(set(wanted.labels).difference(*(row["labels"] for row in passes)))),
        tuple(sorted(set(wanted.datasets).difference(*(row["datasets"] for row in passes)))),
        wanted.all_shapes and not any(row["all_shapes"] for row in passes),
    )


def due_jobs(
    store: Store, shards: dict[int, Shard], settings: ScanSettings, optional: Collection[int] = ()
) -> list[Job]:
    """The unfinished passes over some shards, in order. Those that need the same searches share one object."""
    return [
        Job(shards[key], key, number, searches, sample_size, lines)
        for row in store.run("reads/unfinished_passes", {"corpus": settings.corpus})
        if not row["is_optional"] or not set(row["datasets"]).isdisjoint(optional)
        for searches in [Searches(tuple(row["labels"]), tuple(row["datasets"]), row["all_shapes"])]
        for key, number, sample_size, lines in row["passes"]
        if key in shards and not (settings.limit and lines >= settings.limit)
    ]


def tasks_of(jobs: Sequence[Job], workers: int) -> list[list[Job]]:
    """Large shards first and alone, then small ones in batches that still keep every worker busy to the end."""
    sizes = {job.shard_id: _TASK_BYTES if job.shard.size is None else job.shard.size for job in jobs}
    most_bytes = min(_TASK_BYTES, sum(sizes.values()) // (8 * workers))
    most_shards = min(_TASK_SHARDS, len(jobs) // (8 * workers) + 1)
    tasks: list[list[Job]] = []
    size = 0
    for job in sorted(jobs, key=lambda job: (-sizes[job.shard_id], job.shard.path)):
        if not tasks or size >= most_bytes or len(tasks[-1]) >= most_shards:
            tasks.append([])
            size = 0
        tasks[-1].append(job)
        size += sizes[job.shard_id]
    return tasks
