"""From a rule's evidence to the probability of an error.

The log-odds are a weighted sum of the features, and of the vote of a forest of trees.
"""

import math
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

FOREST = "forest"
Features = dict[str, float]
Tree = Any  # the share of errors in a leaf, or [feature, threshold, tree at or below, tree above]
_SUREST_VOTE = 0.995


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def forest_feature(vote: float) -> float:
    return logit(min(max(vote, 1 - _SUREST_VOTE), _SUREST_VOTE))


def _leaf(tree: Tree, features: Features) -> float:
    while isinstance(tree, list):
        tree = tree[2] if features.get(tree[0], 0.0) <= tree[1] else tree[3]
    return float(tree)


@dataclass
class Calibration:
    weights: Features
    bias: float  # for a prior of one half
    prior: float  # the share of errors among the answers that are not the expected ones
    pass_below: float  # an alternative with a lower p_error needs no review
    answers: int  # that it was fitted on
    trees: list[Tree] = field(default_factory=list)
    fail_above: float = 0.95  # nor does an error with a higher one

    def p_error(self, features: Features, prior: float) -> float:
        if self.trees:
            vote = fmean([_leaf(tree, features) for tree in self.trees])
            features = features | {FOREST: forest_feature(vote)}
        total = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh((total + self.bias + logit(prior)) / 2)

    def __post_init__(self) -> None:
        try:
            self.p_error(dict.fromkeys(self.weights, 0.0), self.prior)
        except (LookupError, TypeError, ZeroDivisionError) as error:
            raise ValueError(f"its trees or its prior: {error}") from error
