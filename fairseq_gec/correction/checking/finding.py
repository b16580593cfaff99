"""One thing that may be wrong in a document."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    start: int  # in code points of the document; the span is never empty
    end: int
    text: str
    replacements: list[str]  # the best first; there may be none
    rule: str
    group: str  # of the rule: spelling, capitals, grammar, punctuation or style
    type: str
    message: str
    confidence: float
    is_sure: bool  # whether `correct` makes this change
    language: str
    sentence: tuple[int, int]  # its start and end

    def to_record(self) -> dict[str, Any]:
        record = {key: value for key, value in vars(self).items() if key != "sentence"}
        return record | {"confidence": round(self.confidence, 4)}
