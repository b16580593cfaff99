"""Time a model beside a Transformer-big in CTranslate2, on the same sentences and threads.

The Transformer is untrained, and is made to write as many pieces as the sources have.

Usage: python scripts/time_large.py MODEL TEXT   (a sentence a line)
"""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from itertools import batched
from pathlib import Path
from statistics import fmean

from fairseq_gec import Corrector
from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.benchmarks.engines import int8_translator
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.plugin.text_model import gec_transformer_big
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokens import spaced

SENTENCES, BATCH_SIZES = 240, (16, 32, 64)

name, text = sys.argv[1:]
lines = [line for line in read_lines(Path(text)) if line.strip()]
lines = lines[:: max(1, len(lines) // SENTENCES)][:SENTENCES]

stored = read_group([name])[0]
options = Namespace(arch="gec_transformer_big")
gec_transformer_big(options)
big = replace(stored, architecture=vars(options))
model = build_model(big.architecture, big.vocabularies).eval()
peer = int8_translator(Ensemble([model], [big]), "cpu")
vocabulary = stored.vocabularies.source
sources = [[vocabulary.symbols[i] for i in vocabulary.encode(spaced(line))] for line in lines]


def translate(batch_size: int) -> None:
    for batch in batched(sorted(sources, key=len), batch_size, strict=False):
        length = round(fmean(map(len, batch)))
        peer.translate_batch(
            list(batch), beam_size=1, min_decoding_length=length, max_decoding_length=length
        )


def speed(work: Callable[..., object], argument: object) -> float:
    started = time.perf_counter()
    work(argument)
    return len(lines) / (time.perf_counter() - started)


corrector = Corrector.load(name, ["decode.device=cpu"])
corrector.correct(lines[0])
ours, theirs = speed(corrector.correct, lines), max(speed(translate, n) for n in BATCH_SIZES)
print(f"{name}: {ours:.1f} sentences/s; CTranslate2: {theirs:.1f}; ratio {ours / theirs:.1f}")
