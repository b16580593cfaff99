"""Whole processes, as users start them: `correct` beside a port of LanguageTool."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from fairseq_gec.benchmarks.peer import PEER
from fairseq_gec.errors import InputError
from fairseq_gec.text.output import write_lines

CASES = ("first-answer", "process-throughput", "process-memory")
_PEER_CODE = """import sys, lt_py
engine = lt_py.Engine("uk-UA")
for line in open(sys.argv[1], encoding="utf-8"):
    try:
        print(engine.check(line))
    except BaseException:  # it panics on a rare line
        pass
"""
_FIRST_LINE = "Я знаю що це велика пробллема."  # an unknown word loads all that is loaded late
_STARTS = 7  # of which the quickest counts


class _Cost(NamedTuple):
    seconds: float
    bytes: int


def peak_memory(pid: int, is_running: Callable[[], bool]) -> int:
    """Waits for a process, and looks at it meanwhile."""
    peak = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        while is_running():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    return peak


def _cost(arguments: Sequence[str], lines: Sequence[str]) -> _Cost:
    """On one core."""
    with TemporaryDirectory() as folder:
        write_lines(text := Path(folder, "text.txt"), lines)
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments, text],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
        peak = peak_memory(process.pid, lambda: process.poll() is None)
        if process.wait():
            raise InputError(f"A timed process failed with status {process.returncode}.")
        return _Cost(time.perf_counter() - started, peak)


def rows(cases: Sequence[str], lines: Sequence[str], timed: int) -> Iterator[dict[str, Any]]:
    """Our memory is that for all the lines, and the peer's that for the `timed` ones."""
    commands = ["-m", "fairseq_gec", "correct"], ["-c", _PEER_CODE]

    def row(case: str, ours: float, peer: float, unit: str, count: int) -> dict[str, Any]:
        figures = {"ratio": peer / ours, unit: ours, f"peer_{unit}": peer, "sentences": count}
        return {"case": case, "peer": PEER, **figures}

    if CASES[0] in cases:
        starts = [[_cost(each, [_FIRST_LINE]).seconds for each in commands] for _ in range(_STARTS)]
        ours_first, peers_first = map(min, zip(*starts, strict=True))
        yield row(CASES[0], ours_first, peers_first, "seconds", 1)
    if set(cases) & set(CASES[1:]):
        ours, peer = (_cost(each, lines[:timed]) for each in commands)
    if CASES[1] in cases:
        yield row(CASES[1], ours.seconds, peer.seconds, "seconds", len(lines[:timed]))
    if CASES[2] in cases:
        peak = _cost(commands[0], lines).bytes if len(lines) > timed else ours.bytes
        yield row(CASES[2], peak / 1e6, peer.bytes / 1e6, "megabytes", len(lines))
