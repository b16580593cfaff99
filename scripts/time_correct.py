"""Time the bundled model through the command, the Python API and the ensemble script.

Usage: python scripts/time_correct.py TEXT   (Ukrainian, at least 30,000 lines)
"""

import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import spaced

SCRIPTS = Path(__file__).parent
API = "import sys; from fairseq_gec import Corrector; Corrector.load().correct(open(sys.argv[1]))"


def measure(name: str, *arguments: str | Path) -> None:
    command = [sys.executable, SCRIPTS / "peak_memory.py", sys.executable, *arguments]
    result = subprocess.run(command, check=True, capture_output=True, encoding="utf-8")
    print(f"{name}: {result.stderr.splitlines()[-1]}", flush=True)


measure("import fairseq", "-c", "import fairseq")
measure("--help", "-m", "fairseq_gec", "--help")
with TemporaryDirectory() as folder:
    raw, tokenised, output = (Path(folder, name) for name in ("raw", "tokenised", "output"))
    for count in (1, 1000, 30_000):
        write_lines(raw, islice(read_lines(Path(sys.argv[1])), count))
        write_lines(tokenised, map(spaced, read_lines(raw)))
        measure(f"command, {count}", "-m", "fairseq_gec", "correct", raw, "-o", output)
        measure(f"API, {count}", "-c", API, raw)
        measure(f"script, {count}", SCRIPTS / "decode_ensemble.py", tokenised, output, "uk")
