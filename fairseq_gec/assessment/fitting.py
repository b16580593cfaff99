"""Fits the default rule's calibration to labelled answers."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from fairseq_gec.assessment import contrast
from fairseq_gec.assessment.assessor import Assessor
from fairseq_gec.assessment.calibration import Calibration, logit
from fairseq_gec.assessment.exercise import Exercise
from fairseq_gec.assessment.labels import check_enough, group_of
from fairseq_gec.errors import InputError

_FOLDS = 5
_INVERSE_PENALTY = 0.3
_PASS_PRECISION = 0.9


def fit(
    assessor: Assessor, exercises: Sequence[Exercise], prior: float
) -> tuple[Calibration, dict[str, float]]:
    """The model must not have been trained on the exercises. Also gives cross-validated figures."""
    for exercise in exercises:
        if fault := assessor.fault(exercise):
            raise InputError(f"In the labels, at {exercise.text[:40]!r}: {fault}.")
    blanks, settled = assessor.prepare(exercises)
    groups = {b: group_of(e) for e, each in zip(exercises, blanks, strict=True) for b in each}
    labelled = [
        b for b in chain(*blanks) if b.answer.label and b.answer.expected and b not in settled
    ]
    check_enough(blank.answer for blank in labelled)
    is_error = np.array([blank.answer.label == "error" for blank in labelled])
    vectorizer = DictVectorizer(sparse=False)
    features = vectorizer.fit_transform(contrast.evidence(assessor.committee, labelled))

    regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
    folds = StratifiedGroupKFold(min(_FOLDS, len({groups[blank] for blank in labelled})))
    unseen = cross_val_predict(
        regression,
        features,
        is_error,
        groups=[groups[b] for b in labelled],
        cv=folds,
        method="decision_function",
    )
    own_odds = logit(is_error.mean())
    p_errors = 1 / (1 + np.exp(own_odds - logit(prior) - unseen))
    regression.fit(features, is_error)
    weights = zip(vectorizer.feature_names_, regression.coef_[0].round(4).tolist(), strict=True)
    calibration = Calibration(
        dict(weights),
        round(float(regression.intercept_[0]) - own_odds, 4),
        round(prior, 4),
        _pass_below(p_errors, is_error, np.exp(logit(prior) - own_odds)),
        len(labelled),
    )
    recalls = (p_errors[is_error] >= prior).mean(), (p_errors[~is_error] < prior).mean()
    return calibration, {"balanced_accuracy": float(np.mean(recalls))}


def _pass_below(p_errors: Any, is_error: Any, error_weight: float) -> float:
    """The most that passes enough right answers, even if one more of them had been an error."""
    order = np.argsort(p_errors)
    right, wrong = np.cumsum(~is_error[order]), error_weight * np.cumsum(is_error[order]) + 1
    enough = np.flatnonzero(right >= _PASS_PRECISION * (right + wrong))
    return round(float(p_errors[order[enough[-1]]]), 4) if len(enough) else 0.0
