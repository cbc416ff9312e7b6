import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tagleak.matching import starting


@pytest.fixture(autouse=True)
def fresh_install(tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "cache_folder", lambda: tmp_path)


def test_one_worker_compiles_and_then_the_others_load_together():
    events, together = [], threading.Barrier(3, timeout=30)

    def start(_):
        with starting._compiling_once():
            if events:
                events.append("loading")
                together.wait()
            else:
                events.append("compiling")
                time.sleep(0.2)
                events.append("compiled")

    with ThreadPoolExecutor(4) as workers:
        list(workers.map(start, range(4)))
    assert events == ["compiling", "compiled", "loading", "loading", "loading"]


def test_a_worker_that_fails_leaves_the_compiling_to_the_next(tmp_path):
    with pytest.raises(MemoryError), starting._compiling_once():
        raise MemoryError
    assert not list(tmp_path.glob("compiled-*"))
    with starting._compiling_once():
        pass
    assert list(tmp_path.glob("compiled-*"))
