"""Run a command, and print its time and the peak memory of it and its children together.

Usage: python scripts/peak_memory.py COMMAND...
"""

import contextlib
import sys
import time

import psutil

started, peak = time.perf_counter(), 0
process = psutil.Popen(sys.argv[1:])
while process.poll() is None:
    with contextlib.suppress(psutil.Error):
        peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
    time.sleep(0.1)
print(f"{time.perf_counter() - started:.1f} s, {peak / 1e6:.0f} MB", file=sys.stderr)
sys.exit(process.returncode)
