"""The figures of a model's card: its threshold, scores by type, and edits to correct text.

Usage: python scripts/card_figures.py MODEL GOLD.m2 [PROSE]   (edited text, a sentence a line)
"""

import sys
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from tabulate import tabulate

from fairseq_gec import Corrector, Scorer
from fairseq_gec.recipes.reports.evaluation import at_any_threshold
from fairseq_gec.scoring.breakdown import of_types
from fairseq_gec.scoring.judgement import Judgement, total
from fairseq_gec.scoring.significance import confidence_intervals
from fairseq_gec.text.files import read_lines

THRESHOLDS = [step / 20 for step in range(4, 15)]
MAIN_TYPES = 5
PROSE_LINES = 5000

model, gold, *prose = sys.argv[1:]
scorer, corrector = Scorer(gold), Corrector.load(model)
sources = [each.words for each in scorer.gold]
# One load serves both: its threshold is lifted while the gold is decoded.
config = corrector.config.decode
own_threshold, config.threshold = config.threshold, 0.0
corrected = at_any_threshold(corrector.sentences, scorer.gold)
config.threshold = own_threshold


def row(name: str, judgements: Sequence[Judgement]) -> list[object]:
    counts, intervals = total(judgements), confidence_intervals(judgements)
    measures = (
        f"{100 * getattr(counts, measure):.1f} ({100 * low:.0f}–{100 * high:.0f})"
        for measure, (low, high) in intervals.items()
    )
    return [name, counts.tp, counts.fp, counts.fn, *measures]


def edit_rate(lines: list[str], tokenized: bool) -> str:
    words = sum(any(map(str.isalpha, word)) for line in lines for word in line.split())
    edits = sum(len(each.edits) for each in corrector.correct(lines, tokenized=tokenized))
    return f"{1000 * edits / words:.1f} edits per 1,000 of {words} words"


# UNLP opens each document with a line `# NNNN`. Other sets are dealt out by sentence.
openings = [words[:1] == ["#"] for words in sources]
documents = list(accumulate(openings) if any(openings) else range(len(sources)))
curve = []
for threshold in THRESHOLDS:
    numbered = list(zip(documents, scorer.score(corrected(threshold)).judgements, strict=True))
    halves = ([each for number, each in numbered if number % 2 == half] for half in (1, 0))
    curve.append([threshold, *(100 * total(half).f05 for half in halves)])
print(tabulate(curve, ["threshold", "odd documents", "even documents"], floatfmt=".2f"))

score = scorer.score(corrected(own_threshold))
judgements, by_type = score.judgements, scorer.breakdown(score).by_type
names = sorted(by_type, key=lambda name: -by_type[name].tp)
rows = [
    row(name, of_types(scorer.gold, judgements, scorer.types, {name}))
    for name in names[:MAIN_TYPES]
]
rows += [
    row("all others", of_types(scorer.gold, judgements, scorer.types, set(names[MAIN_TYPES:]))),
    row("all", judgements),
]
print(tabulate(rows, ["type", "TP", "FP", "FN", "P", "R", "F0.5"], "pipe"))

references = [" ".join(each.references()[0]) for each in scorer.gold]
print(f"first reference: {edit_rate(references, tokenized=True)}")
for name in prose:
    lines = list(read_lines(Path(name)))
    print(f"{name}: {edit_rate(lines[:: max(1, len(lines) // PROSE_LINES)], tokenized=False)}")
