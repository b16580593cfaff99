"""The one interface of all sources of edits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_gec.text.edits import Edit, apply_to_words, shifted

MODEL, INFLECTION, UNKNOWN, DOUBTED = "model", "inflection", "unknown word", "doubted form"
GOVERNMENT, USAGE = "government", "usage"
Fluency = Callable[[list[list[str]]], list[float]]  # how little a model doubts each sentence
_CONTEXT = 15  # words on either side


class Sentence(NamedTuple):
    tokens: Sequence[str]  # as they were typed
    words: tuple[str, ...]  # as models read them
    expected: np.ndarray | None = None  # by a model that predicts forms, [words, classes]


class Candidate(NamedTuple):
    edit: Edit  # its confidence is the source's evidence
    source: str
    rivals: Sequence[str] = ()  # further replacements, the best first
    reason: str = ""  # a lexicon's


class Source(ABC):
    @abstractmethod
    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        """They may overlap."""

    def knows_better(self, sentence: Sentence, edit: Edit) -> bool:
        """Whether such an edit by a model should be left to this source."""
        return False


def around(words: Sequence[str], edit: Edit) -> list[str]:
    """The edit's new words, with as much of the sentence as a model needs to judge them."""
    start = max(edit.start - _CONTEXT, 0)
    return apply_to_words(words[start : edit.end + _CONTEXT], shifted([edit], -start))


def with_and_without(words: Sequence[str], edit: Edit) -> tuple[list[str], list[str]]:
    """The same stretch of the sentence, after the edit and before it."""
    undone = edit._replace(replacement=" ".join(words[edit.start : edit.end]))
    return around(words, edit), around(words, undone)
