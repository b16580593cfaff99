"""Time `fairseq-gec score` beside ERRANT's own commands, which need en_core_web_sm.

Usage: python scripts/time_scoring.py GOLD.m2 HYPOTHESIS...
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from fairseq_gec.text.m2 import read_m2
from fairseq_gec.text.output import write_lines


def seconds(command: str, *arguments: str | Path) -> float:
    started = time.perf_counter()
    program = Path(sys.executable).with_name(command)
    subprocess.run([program, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


gold, *hypotheses = sys.argv[1:]
with TemporaryDirectory() as folder:
    source, edits = Path(folder, "source"), Path(folder, "edits.m2")
    write_lines(source, (" ".join(sentence.words) for sentence in read_m2(Path(gold))))
    theirs = [
        seconds("errant_parallel", "-orig", source, "-cor", hypothesis, "-out", edits)
        + seconds("errant_compare", "-hyp", edits, "-ref", gold)
        for hypothesis in hypotheses
    ]
for count in sorted({1, len(hypotheses)}):
    ours, peer = (
        seconds("fairseq-gec", "score", *hypotheses[:count], "--gold", gold),
        sum(theirs[:count]),
    )
    print(f"{count} files: ours {ours:.1f} s, ERRANT {peer:.1f} s, ratio {peer / ours:.1f}")
