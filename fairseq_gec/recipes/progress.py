"""Progress on standard error."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def progress(items: Iterable[Any] | None, unit: str, total: int | None, **options: Any) -> Any:
    """A bar with the time left. A log file gets a line now and then."""
    interval = 0.2 if sys.stderr.isatty() else 20
    return tqdm(
        items, total=total, unit=f" {unit}", mininterval=interval, maxinterval=60, **options
    )


def in_parallel(
    function: Callable[[Job], Result], jobs: Sequence[Job], cores: int, unit: str
) -> list[Result]:
    workers = min(cores, len(jobs))
    if workers <= 1:
        return list(progress(map(function, jobs), unit, len(jobs)))
    # A forked child would inherit torch's and tqdm's threads in an unknown state.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        return list(progress(pool.map(function, jobs), unit, len(jobs)))
    finally:
        pool.shutdown(cancel_futures=True)
