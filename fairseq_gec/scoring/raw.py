"""Raw output, cut into tokens as the gold's source is, so that tokenising makes no edit."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from fairseq_gec.text.tokens import composed, spaced


def tokenized_like(source: Sequence[str], raw: str) -> str:
    """Where the text is the source's, its cuts count; elsewhere ours. A space always cuts."""
    words = composed(raw).split()
    text, cuts, of_source = "".join(words), _cuts(spaced(" ".join(words)).split()), _cuts(source)
    for block in Indel.opcodes("".join(source), text).as_matching_blocks():
        for i in range(1, block.size):
            at = block.b + i
            # Two words that are now written as one are an edit.
            if block.a + i in of_source and not text[at - 1 : at + 1].isalpha():
                cuts.add(at)
            else:
                cuts.discard(at)
    return " ".join(text[a:b] for a, b in pairwise(sorted(cuts | _cuts(words))))


def _cuts(words: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, words), initial=0))
