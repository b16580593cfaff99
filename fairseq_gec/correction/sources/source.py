"""The one interface of all sources of edits."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fairseq_gec.text.edits import Edit

MODEL = "model"


class Sentence(NamedTuple):
    tokens: Sequence[str]  # as they were typed
    words: tuple[str, ...]  # as models read them


class Candidate(NamedTuple):
    edit: Edit  # its confidence is the source's evidence
    source: str


class Source(Protocol):
    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        """They may overlap."""
