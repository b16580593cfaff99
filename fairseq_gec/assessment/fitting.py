"""Fits the default rule's calibration to labelled answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from fairseq_gec.assessment import contrast
from fairseq_gec.assessment.assessor import Assessor
from fairseq_gec.assessment.blanks import Blank
from fairseq_gec.assessment.calibration import (
    FOREST,
    Calibration,
    Features,
    Tree,
    forest_feature,
    logit,
)
from fairseq_gec.assessment.labels import check_enough, group_of
from fairseq_gec.errors import InputError
from fairseq_gec.text.exercises import Exercise

_LENT = "from other labels"
_FOLDS = 5
_PENALTY = 1 / 0.3
_FOREST = {
    "n_estimators": 100,
    "min_samples_leaf": 3,
    "max_features": 0.3,
    "max_leaf_nodes": 300,
    "random_state": 1,
}
# The least shares, of what needs no review. New sentences fare a point or two worse.
_DECIDED_RIGHTLY, _PASSED_RIGHTLY = 0.985, 0.8
_HIGHEST_PASS = 0.4
_SUREST = 1 - 1e-9
Labelled = tuple[Assessor, Sequence[Exercise]]  # the model must not have been trained on them


def _evidence(
    assessor: Assessor, exercises: Sequence[Exercise]
) -> dict[Blank, tuple[Features, str]]:
    """For each answer that has a label and needs a model: its features and its sentence."""
    for exercise in exercises:
        if fault := assessor.fault(exercise):
            raise InputError(f"In the labels, at {exercise.text[:40]!r}: {fault}.")
    blanks, settled = assessor.prepare(exercises)
    groups = {b: group_of(e) for e, each in zip(exercises, blanks, strict=True) for b in each}
    labelled = [b for b in groups if b.answer.label and b.answer.expected and b not in settled]
    check_enough(blank.answer for blank in labelled)
    found = zip(labelled, contrast.evidence(assessor.corrector, labelled), strict=True)
    return {blank: (features, groups[blank]) for blank, features in found}


def fit(
    own: Labelled, prior: float, others: Sequence[Labelled] = ()
) -> tuple[Calibration, dict[str, float]]:
    """`others`, perhaps of another language, only teach. Also gives cross-validated figures."""
    evidence, lent = _evidence(*own), [each for of in others for each in _evidence(*of).items()]
    labelled = list(evidence)
    rows = [each for each, _ in evidence.values()] + [each | {_LENT: 1.0} for _, (each, _) in lent]
    all_errors = np.array([b.answer.label == "error" for b in (*labelled, *dict(lent))])
    is_error, vectorizer = all_errors[: len(labelled)], DictVectorizer(sparse=False)
    features = vectorizer.fit_transform(rows)
    names = vectorizer.feature_names_

    # Attempts at one sentence are alike, so they never stand on both sides of a fold.
    sentences = [sentence for _, sentence in evidence.values()]
    if (
        min(
            len({s for s, e in zip(sentences, is_error, strict=True) if e == kind})
            for kind in (0, 1)
        )
        < _FOLDS
    ):
        raise InputError(f"Fitting needs errors and alternatives in {_FOLDS} different sentences.")
    folds = list(StratifiedGroupKFold(_FOLDS).split(labelled, is_error, sentences))

    def unseen(model: Any) -> Any:
        chances, always = np.zeros(len(labelled)), np.arange(len(labelled), len(rows))
        for trained, held_out in folds:
            seen = np.append(trained, always)
            fitted = clone(model).fit(features[seen], all_errors[seen])
            chances[held_out] = fitted.predict_proba(features[held_out])[:, 1]
        return chances

    forest = ExtraTreesClassifier(**_FOREST).fit(features, all_errors)
    regression = LogisticRegression(alpha=_PENALTY, max_iter=2000).fit(features, all_errors)
    # The two count alike. Their sum is scaled to a probability on answers that neither has seen.
    sums = [
        [forest_feature(vote) + logit(min(p, _SUREST))]
        for vote, p in zip(unseen(forest), unseen(regression), strict=True)
    ]
    scaling = LogisticRegression().fit(sums, is_error)
    slope = scaling.coef_[0, 0]
    weights = slope * np.append(regression.coef_[0], 1)
    own_odds = logit(is_error.mean())
    error_weight, scaled = np.exp(logit(prior) - own_odds), scaling.predict_proba(sums)[:, 1]
    p_errors = error_weight * scaled / (error_weight * scaled + 1 - scaled)
    for i, opinion in enumerate(map(contrast.by_grammar, labelled)):
        p_errors[i] = opinion.p_error if opinion else p_errors[i]
    pass_below, fail_above = _without_review(p_errors, is_error, error_weight, prior)
    calibration = Calibration(
        dict(zip([*names, FOREST], weights.round(4).tolist(), strict=True)),
        round(float(slope * regression.intercept_[0] + scaling.intercept_[0]) - own_odds, 4),
        round(prior, 4),
        pass_below,
        len(labelled),
        [_as_lists(each.tree_, names) for each in forest.estimators_],
        fail_above,
    )
    recalls = (p_errors[is_error] >= prior).mean(), (p_errors[~is_error] < prior).mean()
    return calibration, {"balanced_accuracy": float(np.mean(recalls))}


def _as_lists(tree: Any, names: list[str], node: int = 0) -> Tree:
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0:
        return round(float(tree.value[node, 0, 1]), 3)
    test = names[tree.feature[node]], round(float(tree.threshold[node]), 4)
    return [*test, *(_as_lists(tree, names, child) for child in children)]


def _without_review(
    p_errors: Any, is_error: Any, error_weight: float, prior: float
) -> tuple[float, float]:
    """The bounds that spare the most errors and alternatives a review, each kind by its share.

    They must hold even with one more mistake, since a few right answers in a row may be luck.
    """
    weights, best = np.where(is_error, error_weight, 1), (0.0, 0.0, Calibration.fail_above)
    for low in np.arange(0, min(prior, _HIGHEST_PASS), 0.01):
        passed = p_errors < low
        rightly_passed = weights[passed & ~is_error].sum()
        if low and rightly_passed < _PASSED_RIGHTLY * (weights[passed].sum() + 1):
            continue
        for high in np.arange(max(prior, 0.5), 0.99, 0.005):
            failed = p_errors > high
            right = rightly_passed + weights[failed & is_error].sum()
            if right >= _DECIDED_RIGHTLY * (weights[passed | failed].sum() + 1):
                spared = passed[~is_error].mean() + failed[is_error].mean()
                best = max(best, (spared, low, high))
    return round(float(best[1]), 3), round(float(best[2]), 3)
