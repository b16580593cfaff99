"""How a learner's answer differs from the expected one, as far as the dictionary can tell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Indel

from fairseq_gec.assessment.verdicts import ANSWER
from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.languages.grammar import changes, is_aspect_pair, value_of
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Reading, morphology_of
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.text.tokens import detokenize, is_punctuation, plain, spaced

_SHORT_FORMS = {"ADJS": "short", "ADJF": "full", "COMP": "comparative"}
_ANIMACY = {frozenset(["anim"]): "animate", frozenset(["inan"]): "inanimate"}
_AGREEING = ("number", "gender")
_Step = tuple[str, str, str]  # a category, its expected value, and the given one


@dataclass(frozen=True)
class Difference:
    category: str
    is_other_word: bool
    features: dict[str, float]
    shifts: frozenset[_Step] = frozenset()  # those that words which agree make together


class Forms:
    def __init__(
        self, language: Language, repair: Callable[[str], tuple[str, float] | None]
    ) -> None:
        self._repair = repair
        self._language, self._speller = language, Speller(language)
        self._morphology = morphology_of(language)
        self.difference = lru_cache(50_000)(self._difference)

    def words(self, text: str) -> list[str]:
        """Without what makes no difference: spaces, stress, the apostrophe's shape, ё."""
        return spaced(self._language.folded(plain(_closed_up(text)))).split()

    def closest(self, given: str, candidates: list[str]) -> str:
        return max(candidates, key=lambda each: Indel.normalized_similarity(given, each))

    def flaw(self, given: str, expected: list[str]) -> Cause | None:
        """Why no context could make an answer right."""
        right = [word.lower() for text in expected for word in self.words(text)]
        for word in spaced(plain(_closed_up(given))).split():
            if self._language.folded(word.lower()) in right or is_punctuation(word):
                continue
            if not self._language.is_own_word(word):
                return Cause(ANSWER, "alphabet", word, "spelling")
            if not self._speller.knows(word):
                return Cause(ANSWER, "unknown", word, "spelling")
        return None

    def is_in_dictionary(self, text: str) -> bool:
        return self.flaw(text, []) is None

    def is_in_alphabet(self, text: str) -> bool:
        return all(self._language.is_own_word(w) or is_punctuation(w) for w in self.words(text))

    def spellings(self, text: str) -> list[str]:
        """What the dictionary makes of a misspelt answer."""
        words = self.words(text)
        mended = [(self._repair(word) or (word, 0))[0] for word in words]
        return [detokenize(" ".join(mended))] if mended != words else []

    def _difference(self, given: str, expected: str) -> Difference:
        old, new = self.words(given.lower()), self.words(expected.lower())
        if old == new:
            return Difference("capitalisation", False, {})
        if sorted(old) == sorted(new):
            return Difference("word order", False, {})
        old, new = [w for w in old if w not in new], [w for w in new if w not in old]
        if len(old) != len(new) or not old:
            category = "punctuation" if all(map(is_punctuation, old + new)) else "wording"
            return Difference(category, True, {"other word": 1})
        parts = list(map(self._of_words, old, new, strict=True))
        return Difference(
            parts[0].category,
            any(part.is_other_word for part in parts),
            {name: value for part in parts for name, value in part.features.items()},
            frozenset.intersection(*(part.shifts for part in parts)),
        )

    def _of_words(self, given: str, expected: str) -> Difference:
        readings = self._morphology.readings if self._morphology else lambda _: ()
        pairs = [(a, b) for b in readings(expected) for a in readings(given)]
        if any(a.part_of_speech == b.part_of_speech == "PREP" for a, b in pairs):
            return Difference("preposition", False, {"preposition": 1})
        related = [(a, b) for a, b in pairs if a.lemma == b.lemma]
        related = related or [(a, b) for a, b in pairs if is_aspect_pair(a, b)]
        if not related:
            return Difference("word", True, {"other word": 1})
        fewest = min(len(_steps(a, b)) for a, b in related)
        nearest = [(a, b, steps) for a, b in related if len(steps := _steps(a, b)) == fewest]
        features = (
            {"dictionary form": 1.0}
            if any(given == self._language.folded(a.lemma) for a, _ in related)
            else {}
        )
        for _, reading, steps in nearest:
            names = [f"{reading.part_of_speech} {category}" for category, _, _ in steps]
            names += [f"{category}: {right} > {wrong}" for category, right, wrong in steps]
            names += [category for category, _, _ in steps]
            for name in (*names, f"{len(steps)} changes"):
                features[name] = features.get(name, 0) + 1 / len(nearest)
        if not fewest:
            return Difference("variant", False, features)
        shifts = frozenset(s for _, _, steps in nearest for s in steps if s[0] in _AGREEING)
        return Difference(nearest[0][2][0][0], False, features, shifts)


def _closed_up(text: str) -> str:
    return "-".join(part.strip() for part in text.split("-"))


def _steps(given: Reading, expected: Reading) -> list[_Step]:
    steps = [
        (each, value_of(expected, each), value_of(given, each)) for each in changes(given, expected)
    ]
    forms = (_SHORT_FORMS.get(str(each.part_of_speech)) for each in (expected, given))
    # An adjective's accusative has a form for each, which would otherwise look like variants.
    animacy = (_ANIMACY.get(each.grammemes & {"anim", "inan"}) for each in (expected, given))
    return [*_step("adjective form", *forms), *steps] or _step("animacy", *animacy)


def _step(category: str, right: str | None, wrong: str | None) -> list[_Step]:
    return [(category, right, wrong)] if right and wrong and right != wrong else []
