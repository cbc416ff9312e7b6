"""Worker processes on this machine. Each takes one task at a time, and none outlives its parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from queue import Queue
from typing import Any

import pyarrow as pa

from ...core.errors import TagleakError

# A task, a function that sends the parent a message, and one that gives the cores that the task may also use.
Work = Callable[[Any, Callable[[Any], None], Callable[[], int]], None]
# Forked workers share the index and the compiled kernels, and a script needs no `__main__` guard.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_BACKLOG = 12  # messages that a worker holds before it has to wait


@dataclass(frozen=True)
class Lost:
    """A task whose worker died, or raised."""

    task: Any
    reason: str


def cores() -> int:
    """The cores that this process may use, which under SLURM are the job's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def failure(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "its worker ran out of memory. Use fewer workers."
    return str(error) if isinstance(error, TagleakError) else f"its worker failed ({type(error).__name__}: {error})."


def run_locally(work: Work, tasks: Sequence[Any], workers: int) -> Generator[Any, None, None]:
    """The workers' messages, a `Lost` for each task that failed, and None about once a second."""
    for allocator in (pa.default_memory_pool(), pa.system_memory_pool()):
        allocator.release_unused()  # or each worker inherits what indexing the datasets left
    waiting = deque(tasks)
    spare = _CONTEXT.RawValue("i", 0)
    processes: dict[Connection, Any] = {}
    running: dict[Connection, Any] = {}

    def start(connection: Connection | None = None) -> None:
        if connection is None:
            connection, theirs = _CONTEXT.Pipe()
            assert connection is not None
            processes[connection] = _CONTEXT.Process(target=_serve, args=(theirs, work, spare), daemon=True)
            processes[connection].start()
            theirs.close()
        running[connection] = waiting.popleft()
        connection.send(running[connection])

    try:
        while waiting or running:
            while waiting and len(running) < workers:
                start()
            spare.value = (workers - len(running)) // len(running)
            ready: list[Any] = wait(list(running), timeout=1)
            for connection in ready:
                try:
                    message = connection.recv()
                except (EOFError, OSError):
                    yield Lost(running.pop(connection), "its worker was killed, most likely for lack of memory.")
                    continue
                if message is not None and not isinstance(message, Lost):
                    yield message
                    continue
                del running[connection]
                if waiting:
                    start(connection)
                yield message
            yield None
    finally:
        for process in processes.values():
            process.kill()
        for connection, process in processes.items():
            process.join()
            connection.close()


def _serve(connection: Connection, work: Work, spare: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it, and ends the workers
    # Rows are millions of small objects with no cycles, and looking for cycles among them took a third of the time.
    gc.freeze()
    gc.set_threshold(200_000)
    sys.setswitchinterval(0.0002)  # or the thread that decompresses waits 5 ms for the GIL after every read
    threading.Thread(target=_end_with_parent, daemon=True).start()
    outbox: Queue[Any] = Queue(_BACKLOG)
    threading.Thread(target=_send_all, args=(outbox, connection), daemon=True).start()
    try:
        while True:
            task = connection.recv()
            try:
                work(task, outbox.put, lambda: spare.value)
            except Exception as error:
                outbox.put(Lost(task, failure(error)))
            else:
                outbox.put(None)
    except (EOFError, OSError):
        os._exit(1)


def _send_all(outbox: Queue[Any], connection: Connection) -> None:
    """The parent reads nothing while it commits, and the work need not wait for that."""
    try:
        while True:
            connection.send(outbox.get())
    finally:
        os._exit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
