"""Confusion sets from round trips: for each word, the words that came back in its place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Indel

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, Row
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokens import is_punctuation, plain, spaced

_ALIKE = 0.65  # words that share this much of their letters are aligned wherever they stand
_MOST_PAIRS = 4_000_000  # then those seen once are forgotten, which bounds the memory


@dataclass
class Filters:
    min_overlap: float
    min_count: int
    min_share: float
    size: int


def read_round_trips(paths: Iterable[Path]) -> Iterator[list[str]]:
    """Each line has a sentence, and after it the texts that came back, separated by tabs."""
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if line.strip() and "\t" not in line:
                raise InputError(f"{path}, line {number} has no tab before a round trip.")
            if line.strip():
                yield line.split("\t")


def extract(lines: Iterable[list[str]], language: Language, filters: Filters) -> Iterator[Row]:
    """A count is the number of sentences in which a word came back so."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in lines:
        original, *trips = map(_words, line)
        counts.update({pair for trip in trips for pair in align(original, trip, filters)})
        if len(counts) > _MOST_PAIRS:
            counts = Counter({pair: count for pair, count in counts.items() if count > 1})
    knows = Speller(language).knows
    sets = ConfusionSets(
        (right, wrong, count)
        for (right, wrong), count in sorted(counts.items())
        if count >= filters.min_count and language.is_own_word(right + wrong) and knows(wrong)
    )
    for right in sets:
        wrongs = sets.counts(right)
        for wrong, count in wrongs.most_common(filters.size):
            if count >= filters.min_share * wrongs.total():
                yield right, wrong, count


def _words(text: str) -> list[str]:
    return [word for word in spaced(plain(text).lower()).split() if not is_punctuation(word)]


def align(original: Sequence[str], trip: Sequence[str], filters: Filters) -> list[tuple[str, str]]:
    """The words that changed. Those that only moved, and sentences that drifted, give none."""
    lost, new = [w for w in original if w not in trip], [w for w in trip if w not in original]
    if not lost or not new:
        return []
    # Another form of a word is known by its letters, and another word by its place.
    similarities = ((Indel.normalized_similarity(a, b), a, b) for a in lost for b in new)
    stands_for: dict[str, str] = {}
    for _, right, wrong in sorted((s for s in similarities if s[0] >= _ALIKE), reverse=True):
        if wrong not in stands_for and right not in stands_for.values():
            stands_for[wrong] = right
    restored = [stands_for.get(word, word) for word in trip]
    if Indel.normalized_similarity(original, restored) < filters.min_overlap:
        return []
    pairs = [(right, wrong) for wrong, right in stands_for.items()]
    i = j = 0
    for match in Indel.opcodes(original, restored).as_matching_blocks():
        is_one_for_one = match.a - i == match.b - j == 1
        if is_one_for_one and original[i] not in restored and restored[j] not in original:
            pairs.append((original[i], trip[j]))
        i, j = match.a + match.size, match.b + match.size
    return pairs
