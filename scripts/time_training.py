"""Time `fairseq-train` with the plugin's defaults, and with its optimisations off.

Usage: python scripts/time_training.py SHARD [option ...]   (further options of fairseq-train)
"""

import re
import subprocess
import sys
from statistics import harmonic_mean

COMMON = """--user-dir fairseq_gec --task gec --arch gec_edits_words --optimizer muon --lr 0.003
    --max-tokens 3000 --update-freq 2 --max-update 30 --log-interval 5 --log-format simple
    --num-workers 0 --no-save --disable-validation"""
# fairseq's own criterion takes a softmax over the vocabulary at every step.
SETTINGS = {"defaults": "", "off": "--precision fp32 --criterion cross_entropy"}
WARM_UP = 2  # log lines

speeds = {}
for name, options in SETTINGS.items():
    command = [sys.executable, "-m", "fairseq_cli.train", sys.argv[1], *COMMON.split()]
    command += [*options.split(), *sys.argv[2:]]
    log = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    speeds[name] = harmonic_mean(map(float, re.findall(r"wps=([\d.]+)", log)[WARM_UP:]))
    print(f"{name}: {speeds[name]:.0f} tokens a second", flush=True)
print(f"ratio: {speeds['defaults'] / speeds['off']:.2f}")
