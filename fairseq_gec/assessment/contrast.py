"""The default rule's evidence: the model reads a sentence with the answer, and with the expected.

Nothing is generated, so the model cannot mend a neighbour instead. If the answer makes it wish to,
that counts against the answer. Answers which shift together, as an adjective and its noun may,
are exchanged together.
"""

import math
from collections.abc import Sequence
from itertools import chain, permutations
from statistics import fmean

from fairseq_gec.assessment.blanks import Blank, Sentence
from fairseq_gec.assessment.calibration import Calibration, Features
from fairseq_gec.assessment.grammar import FREE_VARIANT, is_broken
from fairseq_gec.assessment.opinion import Opinion
from fairseq_gec.assessment.settings import AssessConfig
from fairseq_gec.assessment.surroundings import Surroundings
from fairseq_gec.correction.sentences import SentenceCorrector

# Without labels: an error is an answer that raises the model's doubts by more than a little.
UNFITTED = Calibration({"answer gap": 0.5, "rise elsewhere": 0.5}, -1.0, 0.5, 0.0, 0)
_BY_GRAMMAR = 0.01  # the chance that the dictionary misleads
_NEAR = 2  # words on either side
# Log-probabilities. Nearer to 0, the last digits of a batch would sway the log-odds.
_SURE, _HOPELESS = -1e-4, -20.0
_IN_DOUBT = -0.02  # the log-probability of a copy, below which a rise in doubt matters
_Pair = tuple[tuple[str, ...], tuple[str, ...]]  # a source and a target
_Scores = dict[_Pair, list[float]]


def judge(
    corrector: SentenceCorrector,
    blanks: Sequence[Blank],
    fitted: Calibration | None,
    config: AssessConfig,
) -> list[Opinion]:
    # A calibration is fitted on answers that differ from an expected one.
    calibrations = {
        blank: fitted if fitted and blank.answer.expected else UNFITTED for blank in blanks
    }
    priors = {blank: config.prior or each.prior for blank, each in calibrations.items()}
    alone = {
        blank: calibrations[blank].p_error(features, priors[blank])
        for blank, features in zip(blanks, evidence(corrector, blanks, bool(fitted)), strict=True)
    }
    opinions = []
    for blank in blanks:
        p_error = fmean(alone[each] for each in blank.partners() if each in alone)
        is_error = p_error >= (priors[blank] if config.error_above is None else config.error_above)
        pass_below = (
            calibrations[blank].pass_below if config.pass_below is None else config.pass_below
        )
        fail_above = (
            calibrations[blank].fail_above if config.fail_above is None else config.fail_above
        )
        is_sure = p_error > fail_above if is_error else p_error < pass_below
        opinions.append(by_grammar(blank) or Opinion(is_error, p_error, not is_sure))
    return opinions


def by_grammar(blank: Blank) -> Opinion | None:
    """The model has no say in these."""
    if not blank.answer.expected:
        return None
    if blank.cause is FREE_VARIANT:
        return Opinion(False, _BY_GRAMMAR, False)
    return Opinion(True, 1 - _BY_GRAMMAR, False) if is_broken(blank) else None


def evidence(
    corrector: SentenceCorrector, blanks: Sequence[Blank], is_full: bool = True
) -> list[Features]:
    """Each answer is read among the learner's other answers, and among the expected ones.

    The unfitted weights need only the first.
    """
    if not is_full:
        amongs = [_sentences(blank, False) for blank in blanks]
        scores = _scores(corrector, [(each.words, each.words) for each in chain(*amongs)])
        return [_doubts(*among, scores) for among in amongs]
    pairs = [(_sentences(blank, False), _sentences(blank, True)) for blank in blanks]
    asked = [(each.words, each.words) for both in pairs for each in chain(*both)]
    asked += [(a.words, b.words) for among, _ in pairs for a, b in permutations(among)]
    scores = _scores(corrector, asked)
    surroundings = Surroundings(corrector.language, corrector.spelling)
    return [
        _doubts(*among, scores)
        | {f"alone, {name}": value for name, value in _doubts(*alone, scores).items()}
        | _rewrites(*among, scores)
        | surroundings.features(*among, blank.context.paragraph())
        | (blank.difference.features if blank.difference else {})
        | {"has partners": float(len(blank.partners()) > 1)}
        | ({f"cause: {blank.cause.rule}": 1.0} if blank.cause else {})
        for blank, (among, alone) in zip(blanks, pairs, strict=True)
    ]


def _scores(corrector: SentenceCorrector, asked: list[_Pair]) -> _Scores:
    return dict(zip(asked, corrector.likelihoods(asked), strict=True))


def _sentences(blank: Blank, alone: bool) -> tuple[Sentence, Sentence]:
    """An answer that is wrong in any context would only mislead, so it is always mended."""
    partners = blank.partners()
    mended = (b for b in blank.context.blanks if b.is_flawed or (alone and b not in partners))
    fillings = {each: each.expected for each in mended if each.expected is not None}
    rival = {each: each.expected for each in partners if each.expected is not None}
    return blank.sentence(fillings), blank.sentence(fillings | rival)


def _rewrites(given: Sentence, expected: Sentence, scores: _Scores) -> Features:
    """The log-probabilities that the model turns the one answer into the other."""
    there, back = (
        max(_HOPELESS, sum(_parts(target, scores[source.words, target.words])["answer"]))
        for source, target in permutations((given, expected))
    )
    return {"to expected": there, "to given": back, "rewrite gap": there - back}


def _doubts(given: Sentence, expected: Sentence, scores: _Scores) -> Features:
    """From the log-probabilities that the model copies each word of the two sentences."""
    features: Features = {}
    parts = [_parts(each, scores[each.words, each.words]) for each in (given, expected)]
    for name in parts[0]:
        mine, right = (_doubt(sum(each[name])) for each in parts)
        features |= {f"{name} given": mine, f"{name} expected": right, f"{name} gap": mine - right}
    elsewhere = zip(parts[0]["rest"], parts[1]["rest"], strict=False)
    rises = (_doubt(mine) - _doubt(right) for mine, right in elsewhere if mine < _IN_DOUBT)
    return features | {"rise elsewhere": max([0.0, *rises])}


def _parts(sentence: Sentence, scores: list[float]) -> dict[str, list[float]]:
    before, after = scores[: sentence.start], scores[sentence.end :]
    return {
        "answer": scores[sentence.start : sentence.end],
        "near": before[-_NEAR:] + after[:_NEAR],
        "rest": before + after,
    }


def _doubt(log_prob: float) -> float:
    """The log-odds against a copy."""
    log_prob = min(log_prob, _SURE)
    return math.log(-math.expm1(log_prob)) - log_prob
