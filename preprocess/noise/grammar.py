"""Broken agreement and government: a word or a whole noun phrase in another form."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import ClassVar

from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import MODIFIER, NOUN, VERB, Paradigm, Phrase, paradigms_of
from fairseq_gec.languages.slots import case_of, kind_of
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate
from fairseq_gec.text.tokens import CACHED_WORDS, match_case

_CASES = {"nomn": 3, "gent": 3, "datv": 2, "accs": 4, "ablt": 2, "loct": 1.5}  # as wrong ones
_PERSONS = ("1per", "2per", "3per")


@dataclass
class GrammarNoise:
    needs: ClassVar = "morphology"
    words: float
    phrases: float
    prepositions: float
    spread: float

    def __post_init__(self) -> None:
        for name in ("words", "phrases", "prepositions"):
            check_rate(f"grammar.{name}", getattr(self, name))

    def prepare(self, materials: Materials) -> Corrupt:
        return _Breaker(self, materials.language)


class _Breaker:
    def __init__(self, rates: GrammarNoise, language: Language) -> None:
        morphology = morphology_of(language)
        assert morphology, "a mix leaves out the sources whose needs the language does not meet"
        self._rates, self._language = rates, language
        self._knows, self._paradigms = morphology.knows, paradigms_of(morphology, CACHED_WORDS)
        table = [[*row, ""] for row in rows(language, "prepositions.tsv")]
        self._cases = {row[0]: row[1].split() for row in table}
        self._rivals = {row[0]: row[2].split() for row in table}
        self._choices = lru_cache(CACHED_WORDS)(self._choices_of)

    def __call__(self, words: list[str], rng: Random) -> list[str]:
        rates, lower, noisy, i = self._rates, [word.lower() for word in words], list[str](), 0
        haste = rng.gammavariate(rates.spread**-2, rates.spread**2) if rates.spread else 1.0
        while i < len(words):
            draw, new = rng.random() / haste, None
            if lower[i] in self._cases:
                new = self._preposition(lower, i, rng) if draw < rates.prepositions else None
            elif draw < rates.words:
                forms, totals = self._choices(lower[i])
                new = rng.choices(forms, cum_weights=totals) if forms else None
            elif draw < rates.words + rates.phrases:
                new = self._phrase(lower, i, rng)
            for word, old in zip(new or [lower[i]], words[i:], strict=False):
                is_same = self._language.folded(word) == self._language.folded(old.lower())
                noisy += [old] if is_same else match_case(self._language.folded(word), old).split()
            i += len(new or [None])
        return noisy

    def _choices_of(self, word: str) -> tuple[list[str], list[float]]:
        weights: dict[str, float] = {}
        if self._knows(word) and not self._paradigms.is_function_word(word):
            for paradigm in self._paradigms.of(word)[:2]:
                for slot, (form, *_) in sorted(paradigm.forms.items()):
                    if word not in map(self._language.folded, paradigm.forms[slot]):
                        weight = max(_weight(paradigm, own, slot) for own in paradigm.own)
                        weights[form] = max(weights.get(form, 0), weight)
        return list(weights), list(accumulate(weights.values()))

    def _phrase(self, words: list[str], i: int, rng: Random) -> list[str] | None:
        """In another case, and now and then after a needless preposition."""
        phrase, longer = (self._paradigms.phrase(words, start) for start in (i, max(i - 1, 0)))
        if not phrase or (longer and len(longer.paradigms) > len(phrase.paradigms)):
            return None
        is_bare = i > 0 and words[i - 1].isalpha() and words[i - 1] not in self._cases
        if is_bare and self._cases and rng.random() < self._rates.prepositions:
            stray = rng.choice([rival for rivals in self._rivals.values() for rival in rivals])
            forms = _in_case(phrase, self._cases.get(stray, ["gent"])[0], rng)
            return forms and [f"{stray} {forms[0]}", *forms[1:]]
        return _in_case(phrase, rng.choices(list(_CASES), list(_CASES.values()))[0], rng)

    def _preposition(self, words: list[str], i: int, rng: Random) -> list[str] | None:
        """Another one or none, with the case that goes with it."""
        if not (self._rivals[words[i]] and (phrase := self._paradigms.phrase(words, i + 1))):
            return None
        rival = rng.choice([*self._rivals[words[i]], ""])
        cases = self._cases.get(rival, ["accs", "gent", "datv", "ablt"])
        if any(case_of(slot) in cases for slot in phrase.slots):
            return [rival]
        forms = _in_case(phrase, cases[0] if rival else rng.choice(cases), rng)
        return forms and [rival, *forms]


def _in_case(phrase: Phrase, case: str, rng: Random) -> list[str] | None:
    return phrase.inflected(f"{case}:{kind_of(rng.choice(sorted(phrase.slots)))}")


def _weight(paradigm: Paradigm, own: str, slot: str) -> float:
    """Most errors change one category, and one that the sentence shows to be wrong."""
    forms, is_same_kind = {case_of(own), case_of(slot)}, kind_of(own) == kind_of(slot)
    if "voct" in forms:
        return 0.3 if case_of(slot) == "nomn" and is_same_kind else 1e-6
    if len(forms) == 1:
        return {NOUN: 0.4, MODIFIER: 2.0, VERB: 3.0}.get(paradigm.role, 1.0)
    if paradigm.role != VERB:
        return (0.2 if "short" in forms else 1.0) if is_same_kind else 0.04
    if forms <= set(_PERSONS):
        return 1.2 if is_same_kind else 0.1
    return (1.0 if "3per" in forms else 0.15) if "infn" in forms else 0.01
