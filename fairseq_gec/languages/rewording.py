"""Writes the right side of a lexicon's entry in the forms that its sentence needs."""

from collections.abc import Sequence
from itertools import product

from fairseq_gec.languages.data_files import cases_after_prepositions
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import (
    MODIFIER,
    NOUN,
    OTHER,
    VERB,
    Count,
    Paradigm,
    Phrase,
    paradigms_of,
)
from fairseq_gec.languages.slots import SLOTS, case_of, kind_of, plain_slot
from fairseq_gec.languages.usage import ANY_FORM, GAP, PHRASE, Match, Part

_USUAL_FIRST = sorted(SLOTS, key=lambda slot: (case_of(slot) == "voct", kind_of(slot) == "plur"))
_Slots = dict[str, str]  # for each role


class Rewording:
    def __init__(self, language: Language, count: Count) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._language, self._count = language, count
        self._morphology, self._paradigms = morphology, paradigms_of(morphology)
        self._prepositions = cases_after_prepositions(language)

    def options(self, words: Sequence[str], match: Match) -> list[tuple[int, list[str]]]:
        """Where the new words start, and they, for each slot that the old ones may fill.

        They start before the match if its modifiers must take another gender.
        """
        parts = [part for part in match.parts if part.item[0] == ANY_FORM]
        old = [self._old(part) for part in parts if not self._stays(part, match)]
        if None in old:
            return []
        inflected, lower = list(filter(None, old)), [word.lower() for word in words]
        start, before = self._modifiers(lower, match, inflected)
        found = []
        for slots in self._readings(lower, start, inflected, before):
            new = self._written(match, slots, before)
            if new is not None and (start, new) not in found:
                found.append((start, new))
        return found

    def _stays(self, part: Part, match: Match) -> bool:
        """A verb that both sides have is copied, whatever its form."""
        if part.item[0] != ANY_FORM or part.item not in match.entry.right:
            return False
        lemma = self._paradigm(part.item[1:], part.item[1:])
        return lemma is None or lemma.role == VERB

    def _old(self, part: Part) -> Paradigm | None:
        word = part.words[0].lower()
        # A slot does not tell `читатиму` from `читаю`.
        if all({"futr", "impf"} <= each.grammemes for each in self._morphology.readings(word)):
            return None
        return self._paradigm(word, part.item[1:])

    def _paradigm(self, word: str, lemma: str) -> Paradigm | None:
        found = [p for p in self._paradigms.of(word) if self._language.folded(p.lemma) == lemma]
        own = frozenset().union(*(each.own for each in found if each.role == found[0].role))
        return found[0]._replace(own=own) if found else None

    def _modifiers(
        self, words: Sequence[str], match: Match, old: Sequence[Paradigm]
    ) -> tuple[int, Phrase | None]:
        """The phrase that ends in the match's first word, if that is a noun."""
        start, paradigms = match.start, list(old[:1])
        if not (old and old[0].role == NOUN and match.parts[0].item[1:] == old[0].lemma):
            return start, None
        slots = frozenset(map(plain_slot, old[0].own))
        while start and (found := self._agreeing(words[start - 1], slots)):
            start, paradigms, slots = start - 1, [found[0], *paradigms], found[1]
        return start, Phrase(paradigms, slots)

    def _agreeing(self, word: str, slots: frozenset[str]) -> tuple[Paradigm, frozenset[str]] | None:
        """The word as a modifier that fills some of the slots, and those."""
        if not self._morphology.knows(word) or self._paradigms.is_function_word(word):
            return None
        modifiers = (each for each in self._paradigms.of(word) if each.role == MODIFIER)
        shared = ((each, slots.intersection(map(plain_slot, each.own))) for each in modifiers)
        return next((each for each in shared if each[1]), None)

    def _readings(
        self, words: Sequence[str], start: int, old: Sequence[Paradigm], before: Phrase | None
    ) -> list[_Slots]:
        """Each way to read the inflected words."""
        governed = self._prepositions.get(words[start - 1] if start else "", ())
        options = {}
        for role in dict.fromkeys(each.role for each in old):
            own = [each.own for each in old if each.role == role]
            slots = [slot for slot in _USUAL_FIRST if all(slot in each for each in own)]
            if role == VERB and slots[1:]:  # `носить` is also a clipped infinitive, but seldom
                slots = [slot for slot in slots if slot != "infn:"]
            if role == NOUN and before:
                slots = [slot for slot in slots if plain_slot(slot) in before.slots]
            if role == MODIFIER and (following := self._paradigms.phrase(words, start)):
                slots = [slot for slot in slots if plain_slot(slot) in following.slots] or slots
            # The locative needs a preposition, and the vocative is rare.
            likely = governed or [case_of(s) for s in slots if case_of(s) not in ("loct", "voct")]
            options[role] = [slot for slot in slots if case_of(slot) in likely] or slots
        readings = (dict(zip(options, each, strict=True)) for each in product(*options.values()))
        return [
            each
            for each in readings
            if len({plain_slot(each[role]) for role in (NOUN, MODIFIER) if role in each}) < 2
        ]

    def _written(self, match: Match, slots: _Slots, before: Phrase | None) -> list[str] | None:
        right, new = match.entry.right, list[str | None]()
        copied = {p.item: p.words[0] for p in match.parts if self._stays(p, match)}
        items = (item for item in right if item[0] == ANY_FORM and item not in copied)
        lemmas = [self._paradigm(item[1:], item[1:]) for item in items]
        if None in lemmas or (lemmas and not slots):
            return None
        paradigms = list(filter(None, lemmas))
        if noun := next((each for each in paradigms if each.role == NOUN), None):
            slot = _noun_slot(noun, slots.get(NOUN) or slots.get(MODIFIER, ""))
            slots = slots | {NOUN: slot, MODIFIER: slot}
        if before:
            new += [each.form(slots[NOUN], self._count) for each in before.paradigms[:-1]]
        gaps, phrases = ([p for p in match.parts if p.item[0] == sign] for sign in (GAP, PHRASE))
        places = []
        for item in right:
            if item == GAP:
                places.append(range(len(new), len(new) + len(gaps[0].words)))
                new += gaps.pop(0).words
            elif item[0] == PHRASE:
                new += self._in_case(phrases.pop(0), item[1:], new) or [None]
            elif item[0] == ANY_FORM and item not in copied:
                paradigm = paradigms.pop(0)
                slot = slots.get(paradigm.role) or next(iter(slots.values()))
                new.append(paradigm.form(slot, self._count))
            else:
                new.append(copied.get(item, item))
        if None in new:
            return None
        return self._with_gaps_agreeing(list(filter(None, new)), places)

    def _with_gaps_agreeing(self, words: list[str], gaps: list[range]) -> list[str] | None:
        """An adjective in a gap follows the noun after it, which may be new."""
        for gap in (each for each in gaps if each.stop < len(words)):
            nouns = [p.own for p in self._paradigms.of(words[gap.stop].lower()) if p.role == NOUN]
            slots = frozenset(map(plain_slot, frozenset().union(*nouns)))
            for i in gap if slots else ():
                old = self._agreeing(word := words[i].lower(), frozenset(SLOTS))
                if old and not self._agreeing(word, slots):
                    cases = [*map(case_of, sorted(old[1])), "gent"]
                    fits = (s for case in cases for s in sorted(slots) if case_of(s) == case)
                    if not (form := old[0].form(next(fits, min(slots)), self._count)):
                        return None
                    words[i] = form
        return words

    def _in_case(self, part: Part, case: str, before: Sequence[str | None]) -> list[str] | None:
        phrase = part.phrase
        assert phrase
        slots = (map(plain_slot, self._paradigms.slots(word.lower())) for word in part.words)
        cases = map(case_of, set.intersection(*map(set, slots)))
        if case in cases and phrase.paradigms[-1].role != OTHER:
            return list(part.words)
        slot = next(s for s in _USUAL_FIRST if s in phrase.slots and case_of(s) == part.item[1:])
        # After a preposition a pronoun takes н: `до нього`.
        has_n = bool(before) and before[-1] in self._prepositions
        return phrase.inflected(
            f"{case}:{kind_of(slot)}",
            lambda form: self._count(form) + 1e12 * ((form[0] == "н") == has_n),
        )


def _noun_slot(noun: Paradigm, slot: str) -> str:
    """The same case and number, in this noun's gender."""
    same_case = [each for each in SLOTS if each in noun.forms and case_of(each) == case_of(slot)]
    is_plural = kind_of(slot) == "plur"
    same_number = (each for each in same_case if (kind_of(each) == "plur") == is_plural)
    return next(same_number, same_case[0] if same_case else slot)
