"""Decode a tokenised file with an ensemble, and score it if there is gold.

Usage: python scripts/decode_ensemble.py SOURCE OUT CHECKPOINT... [--gold GOLD.m2] [--set KEY=VALUE]
"""

import argparse
from pathlib import Path

from fairseq_gec import Corrector, InputError, Scorer
from fairseq_gec.preprocess.workers import batched
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("source", type=Path, help="one tokenised sentence a line")
parser.add_argument("output", type=Path)
parser.add_argument("models", nargs="+", help="checkpoints, model folders or bundled names")
parser.add_argument("--gold", help="an M2 file")
parser.add_argument("--set", action="append", default=[], help="such as decode.beam=5")
args = parser.parse_args()

try:
    scorer = args.gold and Scorer(args.gold)
    corrector = Corrector.load(args.models, args.set)
    batches = (corrector.correct(b, tokenized=True) for b in batched(read_lines(args.source), 2000))
    write_lines(args.output, (each.corrected for batch in batches for each in batch))
    if scorer:
        score = scorer.score(args.output)
        print(
            f"P {100 * score.precision:.2f}  R {100 * score.recall:.2f}  F0.5 {100 * score.f05:.2f}"
        )
        print(score.signature)
except (InputError, OSError) as error:
    parser.exit(2, f"{error}\n")
