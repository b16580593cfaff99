"""True, false and missed edits, and the measures made from them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp) if self.fp else 1.0

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn) if self.fn else 1.0

    @property
    def f05(self) -> float:
        precision, recall = self.precision, self.recall
        return (
            1.25 * precision * recall / (0.25 * precision + recall) if precision + recall else 0.0
        )

    def to_dict(self) -> dict[str, float]:
        return {key: getattr(self, key) for key in ("tp", "fp", "fn", "precision", "recall", "f05")}
