"""The default rule's evidence: the model reads the sentence with the answer, and with the expected.

Nothing is generated, so the model cannot mend a neighbour instead. If it would like to, that counts
against the answer.
"""

import math
from collections.abc import Sequence

from fairseq_gec.assessment.blanks import Blank, Sentence
from fairseq_gec.assessment.calibration import Calibration
from fairseq_gec.decoding.committee import Committee

Features = dict[str, float]
_SURE = 1e-6


def _variants(blank: Blank) -> list[tuple[Sentence, Sentence]]:
    others = [
        each for each in blank.context.blanks if each is not blank and each.expected is not None
    ]
    found = []
    for fillings in (
        {each: str(each.expected) for each in others if each.is_flawed},
        {each: str(each.expected) for each in others},
    ):
        expected = blank.given if blank.expected is None else blank.expected
        found.append((blank.sentence(fillings), blank.sentence(fillings | {blank: expected})))
    return found


def evidence(committee: Committee, blanks: Sequence[Blank]) -> list[Features]:
    variants = list(map(_variants, blanks))
    pairs = [
        (source.words, target.words)
        for each in variants
        for pair in each
        for source in pair
        for target in pair
    ]
    scores = iter(committee.likelihoods(pairs))
    found = []
    for blank, each in zip(blanks, variants, strict=True):
        features = dict(blank.difference.features) if blank.difference else {}
        for name, (given, expected) in zip("SE", each):
            copy_given, mend, spoil, copy_expected = (next(scores) for _ in range(4))
            features[name + " doubt given"] = _doubt(copy_given[given.start : given.end])
            features[name + " doubt expected"] = _doubt(
                copy_expected[expected.start : expected.end]
            )
            for side, s, sc in (
                ("given", given, copy_given),
                ("expected", expected, copy_expected),
            ):
                features[f"{name} near {side}"] = _doubt(
                    sc[max(0, s.start - 2) : s.start] + sc[s.end : s.end + 2]
                )
                features[f"{name} all {side}"] = _doubt(sc)
            features[name + " mend"] = sum(mend) - sum(copy_given)
            features[name + " spoil"] = sum(spoil) - sum(copy_expected)
            features[name + " rest"] = (
                sum(copy_expected) - sum(copy_expected[expected.start : expected.end])
            ) - (sum(copy_given) - sum(copy_given[given.start : given.end]))
            features[name + " maxgap"] = max(
                [
                    0.0,
                    *(
                        _doubt([a]) - _doubt([b])
                        for a, b in [
                            *zip(copy_given[: given.start], copy_expected),
                            *zip(copy_given[given.end :], copy_expected[expected.end :]),
                        ]
                        if a < -0.02
                    ),
                ]
            )
        features["several"] = float(len(blank.context.blanks) > 1)
        found.append(features)
    return found


def _doubt(log_probs: list[float]) -> float:
    """The log-odds that the model would not copy these words."""
    copied = min(sum(log_probs), -_SURE)
    return math.log(-math.expm1(copied)) - copied


UNFITTED = Calibration({"S doubt given": 0.5, "S doubt expected": -0.5}, -0.5, 0.87, 0.0, 0)
