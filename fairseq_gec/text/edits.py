"""The one type that carries a correction."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """Replace `start:end` of a string (code points) or of a token list (tokens)."""

    start: int
    end: int
    replacement: str
    confidence: float = 1.0

    @property
    def operation(self) -> str:
        return "insert" if self.start == self.end else "replace" if self.replacement else "delete"


def shifted(edits: Iterable[Edit], offset: int) -> list[Edit]:
    return [e._replace(start=e.start + offset, end=e.end + offset) for e in edits]


def apply_to_text(text: str, edits: Iterable[Edit]) -> str:
    """Apply ordered, disjoint edits. All that they do not touch comes back as it was."""
    parts: list[str] = []
    position = 0
    for edit in edits:
        parts += text[position : edit.start], edit.replacement
        position = edit.end
    return "".join(parts) + text[position:]


def apply_to_words(words: Sequence[str], edits: Iterable[Edit]) -> list[str]:
    """Apply ordered, disjoint edits whose replacements are words separated by spaces."""
    corrected: list[str] = []
    position = 0
    for edit in edits:
        corrected += *words[position : edit.start], *edit.replacement.split()
        position = edit.end
    return [*corrected, *words[position:]]
