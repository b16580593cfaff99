"""The words that a misspelling may stand for."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Morphology
from fairseq_gec.languages.orthography.slips import MOST_SLIPS
from fairseq_gec.languages.orthography.spelling_model import SpellingModel

SHORTEST_WORD = 4  # shorter ones lie near too many words
LONGEST_ENDING = 3
_SHORTEST_FOR_TWO_SLIPS = 6


class Rivals:
    def __init__(self, language: Language, morphology: Morphology, model: SpellingModel) -> None:
        self._folded, self._knows, self._model = language.folded, morphology.knows, model
        self._readings = morphology.readings

    def of(self, word: str) -> list[str]:
        """For a word in lower case."""
        fix = self._model.fixes.get(self._folded(word))
        distinct = {self._folded(word): word}  # е for ё is no other word
        near = self._near(word) if len(word) >= SHORTEST_WORD else ()
        for rival in chain(near, [fix] if fix else ()):
            distinct.setdefault(self._folded(rival), rival)
        return list(distinct.values())[1:]

    def _near(self, word: str) -> Iterator[str]:
        yield from filter(self._knows, self._one_slip_away(word))
        for stem in range(max(len(word) - LONGEST_ENDING, SHORTEST_WORD), len(word)):
            forms = [word[:stem] + ending for ending in self._model.endings]
            yield from filter(self._knows, forms)
        slips = MOST_SLIPS if len(word) >= _SHORTEST_FOR_TWO_SLIPS else 1
        words = self._by_opening.get(word[0], ())
        common = process.extract(word, words, scorer=OSA.distance, score_cutoff=slips, limit=None)
        yield from (each[0] for each in common)
        for parts in ((word[:i], word[i:]) for i in range(1, len(word))):
            if all(map(self._stands_alone, parts)) and not self._is_prefixed_verb(*parts):
                yield " ".join(parts)
            if self._knows("-".join(parts)):
                yield "-".join(parts)

    def _is_prefixed_verb(self, left: str, right: str) -> bool:
        """No preposition stands before a verb, so `отрисовала` is one word."""
        before, after = ({r.part_of_speech for r in self._readings(w)} for w in (left, right))
        return "PREP" in before and after <= {"VERB", "INFN", "GRND"}

    def _stands_alone(self, word: str) -> bool:
        is_long = len(word) > SHORTEST_WORD
        return bool(self._model.count(self._folded(word))) or (is_long and self._knows(word))

    @cached_property
    def _by_opening(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in self._model.words:
            groups[word[:1]].append(word)
        return groups

    @cached_property
    def _meant_letters(self) -> dict[str, list[str]]:
        """For each letter, or none: what writers have meant by it."""
        meant = defaultdict(list)
        for slip in self._model.slips:
            if "|" not in slip and " " not in slip:
                right, _, wrong = slip.partition(">")
                meant[wrong].append(right)
        return meant

    def _one_slip_away(self, word: str) -> Iterator[str]:
        for i in range(len(word) + 1):
            head, tail = word[:i], word[i:]
            yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
            yield from [head + letter + tail for letter in self._meant_letters.get("", ())]
            if tail:
                yield from [head + new + tail[1:] for new in self._meant_letters.get(tail[0], ())]
