"""Requests that wait at the same time go to the models together."""

import asyncio
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import chain, islice
from typing import Any, NamedTuple

from fairseq_gec.server.refusal import Refusal

type Work[Item, Result] = Callable[[Sequence[Item]], list[Result]]  # a result for each item
LONG = 10_000  # characters: a longer request waits apart, so that it delays no short one
_BATCH, _WAITING = 20_000, 2_000_000  # characters
_LEAST_SIZE = 200


class _Job(NamedTuple):
    work: Work[Any, Any]
    items: Sequence[Any]
    size: int
    future: Future[list[Any]]


class _Lane:
    def __init__(self, threads: int) -> None:
        self._jobs, self._waiting, self._changed = deque[_Job](), 0, threading.Condition()
        for _ in range(threads):
            threading.Thread(target=self._serve, daemon=True).start()

    def add(self, job: _Job) -> None:
        with self._changed:
            if self._waiting + job.size > _WAITING:
                raise Refusal(503, "The server is busy: try again in a moment.")
            self._jobs.append(job)
            self._waiting += job.size
            self._changed.notify()

    def _serve(self) -> None:
        while True:
            for jobs in self._next_batch().values():
                _run(jobs)
            jobs = []  # an idle thread must not hold the last text

    def _next_batch(self) -> dict[Work[Any, Any], list[_Job]]:
        batch, size = defaultdict(list), 0
        with self._changed:
            self._changed.wait_for(lambda: self._jobs)
            while self._jobs and size < _BATCH:
                job = self._jobs.popleft()
                self._waiting, size = self._waiting - job.size, size + job.size
                if job.future.set_running_or_notify_cancel():
                    batch[job.work].append(job)
        return batch


def _run(jobs: list[_Job]) -> None:
    """If a batch fails, each of its requests is tried alone."""
    try:
        results = iter(jobs[0].work(list(chain(*(job.items for job in jobs)))))
    except Exception as error:
        if not jobs[1:]:
            jobs[0].future.set_exception(error)
            return
        for job in jobs:
            _run([job])
        return
    for job in jobs:
        job.future.set_result(list(islice(results, len(job.items))))


class Batcher:
    def __init__(self, threads: int) -> None:
        self._short, self._long = _Lane(threads), _Lane(1)

    async def run[Item, Result](
        self, work: Work[Item, Result], items: Sequence[Item], size: int
    ) -> list[Result]:
        job = _Job(work, items, size + _LEAST_SIZE * max(len(items) // 10, 1), Future())
        (self._long if job.size > LONG else self._short).add(job)
        return await asyncio.wrap_future(job.future)
