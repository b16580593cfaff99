"""The slips of single letters that make a misspelling of a word."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA, Levenshtein

MOST_SLIPS = 2


def slip_keys(right: str, wrong: str) -> Iterator[tuple[str, str, str]]:
    """Each slip alone, after its left neighbour, and before its right one: "о>а", "к|о>а"..."""
    edged = f"^{right}$"
    for step in Levenshtein.editops(right, wrong):
        tag, start, wrong_start = step.tag, step.src_pos, step.dest_pos
        old = "" if tag == "insert" else right[start]
        new = "" if tag == "delete" else wrong[wrong_start]
        slip = f"{old}>{new}"
        yield slip, f"{edged[start]}|{slip}", f"{slip}|{edged[start + 1 + len(old)]}"


def count_slips(misspellings: Iterable[tuple[str, str]]) -> Counter[str]:
    near = {pair for pair in misspellings if OSA.distance(*pair) <= MOST_SLIPS}
    return Counter(key for pair in sorted(near) for keys in slip_keys(*pair) for key in keys)
