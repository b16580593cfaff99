"""Fits the default rule's calibration to labelled answers."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from fairseq_gec.assessment import contrast
from fairseq_gec.assessment.assessor import Assessor
from fairseq_gec.assessment.calibration import FOREST, Calibration, Tree, forest_feature, logit
from fairseq_gec.assessment.labels import check_enough, group_of
from fairseq_gec.errors import InputError
from fairseq_gec.text.exercises import Exercise

_FOLDS = 5
_INVERSE_PENALTY = 0.3
_FOREST = {
    "n_estimators": 100,
    "min_samples_leaf": 3,
    "max_features": 0.3,
    "max_leaf_nodes": 300,
    "random_state": 1,
}
_PASS_PRECISION = 0.9
_SUREST = 1 - 1e-9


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
    features = vectorizer.fit_transform(contrast.evidence(assessor.corrector, labelled))

    names = vectorizer.feature_names_

    # Attempts at one sentence are alike, so they never stand on both sides of a fold.
    sentences = [groups[blank] for blank in labelled]
    if (
        min(
            len({s for s, e in zip(sentences, is_error, strict=True) if e == kind})
            for kind in (0, 1)
        )
        < _FOLDS
    ):
        raise InputError(f"Fitting needs errors and alternatives in {_FOLDS} different sentences.")
    folds = list(StratifiedGroupKFold(_FOLDS).split(features, is_error, sentences))

    def unseen(model: Any) -> Any:
        return cross_val_predict(model, features, is_error, cv=folds, method="predict_proba")[:, 1]

    forest = ExtraTreesClassifier(**_FOREST).fit(features, is_error)
    regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000).fit(features, is_error)
    # The two count alike. Their sum is scaled to a probability on answers that neither has seen.
    sums = [
        [forest_feature(vote) + logit(min(p, _SUREST))]
        for vote, p in zip(unseen(forest), unseen(regression), strict=True)
    ]
    scaling = LogisticRegression().fit(sums, is_error)
    slope = scaling.coef_[0, 0]
    weights = slope * np.append(regression.coef_[0], 1)
    own_odds = logit(is_error.mean())
    error_weight, own = np.exp(logit(prior) - own_odds), scaling.predict_proba(sums)[:, 1]
    p_errors = error_weight * own / (error_weight * own + 1 - own)
    calibration = Calibration(
        dict(zip([*names, FOREST], weights.round(4).tolist(), strict=True)),
        round(float(slope * regression.intercept_[0] + scaling.intercept_[0]) - own_odds, 4),
        round(prior, 4),
        _pass_below(p_errors, is_error, error_weight),
        len(labelled),
        [_as_lists(each.tree_, names) for each in forest.estimators_],
    )
    recalls = (p_errors[is_error] >= prior).mean(), (p_errors[~is_error] < prior).mean()
    return calibration, {"balanced_accuracy": float(np.mean(recalls))}


def _as_lists(tree: Any, names: list[str], node: int = 0) -> Tree:
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0:
        return round(float(tree.value[node, 0, 1]), 3)
    test = names[tree.feature[node]], round(float(tree.threshold[node]), 4)
    return [*test, *(_as_lists(tree, names, child) for child in children)]


def _pass_below(p_errors: Any, is_error: Any, error_weight: float) -> float:
    """The most that passes enough right answers, even if one more of them had been an error."""
    order = np.argsort(p_errors)
    right, wrong = np.cumsum(~is_error[order]), error_weight * np.cumsum(is_error[order]) + 1
    enough = np.flatnonzero(right >= _PASS_PRECISION * (right + wrong))
    seen = float(p_errors[order[enough[-1]]]) if len(enough) else 0.0
    return round(min(seen, 1 - _PASS_PRECISION), 4)  # a few right answers in a row may be luck
