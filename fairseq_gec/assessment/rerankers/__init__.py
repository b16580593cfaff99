"""Re-rankers of hypotheses. Each is a dataclass here and a file in conf/reranker."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from fairseq_gec.config import instantiate
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.tokens import detokenize


class Candidate(NamedTuple):
    """Three tokenised sentences."""

    source: str
    hypothesis: str
    reference: str

    @classmethod
    def of(cls, source: Sequence[str], edits: list[Edit], reference: Sequence[str]) -> Candidate:
        return cls(*map(" ".join, (source, apply_to_words(source, edits), reference)))


class Reranker(ABC):
    def orders(self, lists: Sequence[Sequence[Candidate]]) -> list[list[int]]:
        """The indices of each list's candidates, best first."""
        distinct = list(dict.fromkeys(candidate for each in lists for candidate in each))
        written = [Candidate(*map(detokenize, candidate)) for candidate in distinct]
        scores = dict(zip(distinct, self.scores(written) if written else (), strict=True))
        return [sorted(range(len(each)), key=lambda i: -scores[each[i]]) for each in lists]

    @abstractmethod
    def scores(self, candidates: list[Candidate]) -> list[float]:
        """Higher is better."""


def load_reranker(config: dict[str, Any]) -> Reranker:
    reranker: Reranker = instantiate("reranker", config)
    return reranker
