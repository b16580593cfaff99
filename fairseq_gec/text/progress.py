"""Progress on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def progress(items: Iterable[Any] | None, unit: str, total: int | None, **options: Any) -> Any:
    """A bar with the time left. A log file gets a line now and then."""
    interval = 0.2 if sys.stderr.isatty() else 20
    return tqdm(
        items, total=total, unit=f" {unit}", mininterval=interval, maxinterval=60, **options
    )
