"""The result of correcting one text."""

from dataclasses import dataclass
from typing import NamedTuple

from fairseq_gec.text.edits import Edit


class Alternative(NamedTuple):
    corrected: str
    score: float


@dataclass(frozen=True)
class Correction:
    source: str
    corrected: str
    edits: list[Edit]  # offsets in code points of `source`
    types: list[str]  # one for each edit
    words: list[str]  # the tokens of `source`
    word_edits: list[Edit]  # the same correction, with offsets in `words`
    word_types: list[str]
    nbest: list[Alternative]
