"""Running a scan's jobs until each has ended one way or another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.db.store import Row, Store, Writer
from ...core.progress import progress, waiting_for
from ..readers import remote
from ..search.jobs import Job, Plan
from ..search.loading import search_for
from ..settings import ScanSettings
from .checkpoints import Checkpoint
from .paraphrases import finders
from .planning import due_jobs, tasks_of
from .pool import Lost, Work, cores, run_locally
from .shard_scan import scan_shards, warm_up

CHECKPOINT_BYTES = 128 << 20  # times the workers, which keeps the rate of commits the same on any machine
_LARGEST_CHECKPOINT = 2 << 30
_SLOW_CHECKPOINT = 1 << 20

Runner = Callable[[Work, Sequence[Any]], Any]


def run_jobs(store: Store, writer: Writer, due: list[Job], labels: tuple[str, ...], settings: ScanSettings) -> None:
    """Run the jobs in rounds, each with one pass over a shard. A job whose worker is lost gets one more try, alone."""
    searches = store.run("reads/likeness_searches")
    ids = set() if settings.scheduler else {row["search_id"] for row in searches if row["model"]}
    with_model = [job for job in due if not ids.isdisjoint(job.searches.datasets)]
    others = [job for job in due if ids.isdisjoint(job.searches.datasets)]
    _run_on_workers(store, writer, others, searches, labels, settings)
    if with_model:
        _run_here(writer, _plan(store, with_model, searches, labels, settings, 1), with_model)


def _run_here(writer: Writer, plan: Plan, jobs: list[Job]) -> None:
    """One copy of a model takes all the cores or the GPU, and torch does not outlive a fork."""
    plan = replace(plan, checkpoint_bytes=_SLOW_CHECKPOINT)
    with progress("Searching for translations", _size(jobs), "bytes") as advance:
        for job in sorted(jobs, key=_key):
            scan_shards(plan, [job], partial(_take, writer, advance), lambda: 0)


def _run_on_workers(
    store: Store, writer: Writer, due: list[Job], searches: list[Row], labels: tuple[str, ...], settings: ScanSettings
) -> None:
    retried: set[tuple[int, int]] = set()
    with _runner(settings) as (run, workers):
        while due:
            jobs = {job.shard_id: job for job in sorted(due, key=_key, reverse=True)}
            due = [job for job in due if job is not jobs[job.shard_id]]
            plan = _plan(store, list(jobs.values()), searches, labels, settings, workers)
            tasks = tasks_of([job for job in jobs.values() if _key(job) not in retried], workers)
            tasks += [[job] for job in jobs.values() if _key(job) in retried]
            if reasons := _run_round(writer, run(partial(scan_shards, plan), tasks), jobs.values()):
                with writer.holding():
                    shards = {key: job.shard for key, job in jobs.items()}
                    wanted = {one for job in jobs.values() for one in job.searches.datasets}
                    lost = [job for job in due_jobs(store, shards, settings, wanted) if _key(job) in reasons]
                _give_up(writer, [(job, reasons[_key(job)]) for job in lost if _key(job) in retried])
                due += [job for job in lost if _key(job) not in retried]
                retried.update(reasons)


def _plan(
    store: Store, jobs: list[Job], stored: list[Row], labels: tuple[str, ...], settings: ScanSettings, workers: int
) -> Plan:
    datasets = {dataset for searches in {job.searches for job in jobs} for dataset in searches.datasets}
    searches = [row for row in stored if row["search_id"] in datasets]  # these ids stand for no dataset
    datasets |= {row["dataset_id"] for row in searches}
    plan = Plan(settings.reading, labels, None, settings.limit, min(CHECKPOINT_BYTES * workers, _LARGEST_CHECKPOINT))
    if settings.scheduler:
        plan = replace(plan, search=search_for(store, datasets) if datasets else None)
        return replace(plan, finders=finders(plan, searches))
    with waiting_for("Preparing the search (the first one also compiles its kernels)"):
        with ThreadPoolExecutor(1) as background:
            background.submit(warm_up, jobs[0], plan)  # Hyperscan compiles its patterns without the GIL
            if datasets:
                plan = replace(plan, search=(search := search_for(store, datasets)))
                search.warm_up()  # which loads its kernels meanwhile
        warm_up(jobs[0], plan)
    return replace(plan, finders=finders(plan, searches))


def _key(job: Job) -> tuple[int, int]:
    return job.shard_id, job.pass_number


@contextmanager
def _runner(settings: ScanSettings) -> Iterator[tuple[Runner, int]]:
    if settings.scheduler:
        from .cluster import connect

        with connect(settings.scheduler) as cluster:
            yield cluster.run, cluster.workers
    else:
        workers = settings.workers or cores()
        yield partial(run_locally, workers=workers), workers


def _run_round(writer: Writer, messages: Any, jobs: Iterable[Job]) -> dict[tuple[int, int], str]:
    """Take the workers' messages. Gives the reason for each job that was lost."""
    reasons = {}
    with closing(messages), progress("Scanning", _size(jobs), "bytes") as advance:
        for message in messages:
            if isinstance(message, Lost):
                reasons.update(dict.fromkeys(map(_key, message.task), message.reason))
            _take(writer, advance, message)
    return reasons


def _size(jobs: Iterable[Job]) -> int | None:
    sizes = [job.shard.size for job in jobs]
    return None if None in sizes else sum(filter(None, sizes))


def _take(writer: Writer, advance: Callable[[float], None], message: object) -> None:
    if isinstance(message, bytes):
        writer.put_encoded(message)
    elif isinstance(message, int):
        advance(message)
    writer.tick()


def _give_up(writer: Writer, failures: list[tuple[Job, str]]) -> None:
    """Record why some jobs stopped, at the checkpoints that they reached."""
    checkpoint = Checkpoint()
    for job, reason in failures:
        checkpoint.begin(job, job.lines_done, {})
        checkpoint.end(error=remote.scrubbed(reason, job.shard.location))
    if failures:
        writer.put_encoded(checkpoint.take())
