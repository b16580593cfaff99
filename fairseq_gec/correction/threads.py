"""Work side by side, with the results in order."""

import atexit
import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice


def usable_cores() -> int:
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(limit), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune_interpreter() -> None:
    """For a process of our own, once its models are loaded."""
    gc.freeze()  # the collector would scan the model's tables and caches again and again
    if "triton" in sys.modules:  # at exit it would list its frozen objects as leaks
        atexit.register(gc.unfreeze)
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.0005)  # a thread that is back from the network should not wait long


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Unlike the pool's own `map`, it reads only a few items ahead."""
    items = iter(items)
    opening = list(islice(items, 2))
    if workers == 1 or len(opening) < 2:
        yield from map(work, chain(opening, items))
        return
    with ThreadPoolExecutor(workers) as pool:
        running = deque[Future[Result]]()
        for item in chain(opening, items):
            running.append(pool.submit(work, item))
            if len(running) > workers:
                yield running.popleft().result()
        yield from (each.result() for each in running)
