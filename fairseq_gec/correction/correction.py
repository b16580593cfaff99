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
    nbest: list[Alternative]
    languages: list[str]  # of each sentence; any but the model's own was left alone
