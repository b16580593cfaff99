"""A stream of jobs on several cores, with the results in order and few jobs in memory."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any

_FEW_JOBS = 3  # are done sooner than processes start
_state: dict[str, Any] = {}


def batched[Job](items: Iterable[Job], size: int) -> Iterator[list[Job]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def map_in_order[Job, Result](
    make_worker: Callable[[], Callable[[Job], Result]], jobs: Iterable[Job], cores: int | None
) -> Iterator[Result]:
    """Each process calls `make_worker` once, so it may load what all its jobs need."""
    cores, jobs = cores or os.cpu_count() or 1, iter(jobs)
    first = list(islice(jobs, _FEW_JOBS + 1 if cores > 1 else 1))
    if cores == 1 or len(first) <= _FEW_JOBS:
        yield from map(make_worker(), chain(first, jobs)) if first else ()
        return
    # A forked child would inherit torch's and tqdm's threads in an unknown state.
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start, (make_worker,))
    waiting: deque[Future[Result]] = deque()
    try:
        for job in chain(first, jobs):
            waiting.append(pool.submit(_work, job))
            if len(waiting) > 2 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def collect_seldom() -> None:
    """Caches of words hold millions of objects, which Python would search for cycles too often."""
    gc.set_threshold(200_000, 20, 100)


def _start(make_worker: Callable[[], Any]) -> None:
    collect_seldom()
    _state["make_worker"] = make_worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Any) -> Any:
    if "worker" not in _state:  # made here, from where its errors reach the parent
        _state["worker"] = _state["make_worker"]()
    return _state["worker"](job)
