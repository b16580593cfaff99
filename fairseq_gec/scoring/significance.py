"""Bootstrap confidence intervals, and the paired test (Koehn 2004), over sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fairseq_gec.scoring.judgement import Judgement

SAMPLES = 1000
SEED = 1
Array = NDArray[np.float64]


def _resample(*systems: Sequence[Judgement]) -> list[dict[str, Array]]:
    """Each system's measures on the same samples of sentences."""
    # Sentences with the same counts are interchangeable, and there are few such kinds.
    kinds = Counter(
        tuple(len(edits) for judgement in judgements for edits in judgement)
        for judgements in zip(*systems, strict=True)
    )
    shares = np.array(list(kinds.values())) / kinds.total()
    draws = np.random.default_rng(SEED).multinomial(kinds.total(), shares, SAMPLES)
    totals = (draws @ np.array(list(kinds), dtype=float)).T.reshape(len(systems), 3, SAMPLES)
    return [
        {
            "precision": _share(tp, fp),
            "recall": _share(tp, fn),
            "f05": _share(tp, 0.8 * fp + 0.2 * fn),
        }
        for tp, fp, fn in totals
    ]


def _share(right: Array, wrong: Array) -> Array:
    return np.divide(right, right + wrong, out=np.ones_like(right), where=wrong > 0)


def confidence_intervals(judgements: Sequence[Judgement]) -> dict[str, tuple[float, float]]:
    """95% percentile intervals of precision, recall and F0.5."""
    [measures] = _resample(judgements)
    return {name: _interval(values) for name, values in measures.items()}


def _interval(values: Array) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def p_value(baseline: Sequence[Judgement], system: Sequence[Judgement]) -> float:
    """Two-sided: twice the share of samples in which the better system's F0.5 is not better."""
    first, second = _resample(baseline, system)
    gaps = second["f05"] - first["f05"]
    against = min(int((gaps <= 0).sum()), int((gaps >= 0).sum()))
    return min(1.0, 2 * (against + 1) / (SAMPLES + 1))
