"""Where two sequences differ."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fairseq_gec.text.edits import Edit


class Difference(NamedTuple):
    source_start: int
    source_end: int
    target_start: int
    target_end: int


def differences(source: Sequence[Hashable], target: Sequence[Hashable]) -> list[Difference]:
    """The longest runs of changes in a Levenshtein alignment."""
    found = []
    source_start = target_start = 0
    for match in Levenshtein.editops(source, target).as_matching_blocks():
        if (source_start, target_start) != (match.a, match.b):
            found.append(Difference(source_start, match.a, target_start, match.b))
        source_start, target_start = match.a + match.size, match.b + match.size
    return found


def word_edits(source: Sequence[str], target: Sequence[str]) -> list[Edit]:
    """Edits from source to target. A run that keeps its length is split word by word."""
    edits = []
    for start, end, target_start, target_end in differences(source, target):
        new = target[target_start:target_end]
        if len(new) == end - start and sorted(new) != sorted(source[start:end]):
            edits += [Edit(i, i + 1, word) for i, word in enumerate(new, start)]
        else:
            edits.append(Edit(start, end, " ".join(new)))
    return edits
