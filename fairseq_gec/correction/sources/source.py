"""The one interface of all sources of edits."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from fairseq_gec.text.edits import Edit

MODEL, INFLECTION = "model", "inflection"


class Sentence(NamedTuple):
    tokens: Sequence[str]  # as they were typed
    words: tuple[str, ...]  # as models read them
    expected: np.ndarray | None = None  # by a model that predicts forms, [words, classes]


class Candidate(NamedTuple):
    edit: Edit  # its confidence is the source's evidence
    source: str


class Source(Protocol):
    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        """They may overlap."""
