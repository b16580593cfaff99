"""Writes the right side of a lexicon's entry in the forms that its sentence needs."""

from collections.abc import Sequence

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import MODIFIER, NOUN, Count, Paradigm, Phrase, paradigms_of
from fairseq_gec.languages.slots import SLOTS, case_of, kind_of, plain_slot
from fairseq_gec.languages.usage import ANY_FORM, GAP, PHRASE, Match, Part

_CASES_FIRST = sorted(SLOTS, key=lambda slot: (case_of(slot) == "voct", kind_of(slot) == "plur"))


class Rewording:
    def __init__(self, language: Language, count: Count, prepositions: dict[str, list[str]]) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._language, self._count, self._prepositions = language, count, prepositions
        self._morphology, self._paradigms = morphology, paradigms_of(morphology)

    def options(self, words: Sequence[str], match: Match) -> list[tuple[int, list[str]]]:
        """Where the new words start, and they, for each slot that the old ones may fill.

        They start before the match if its modifiers must take another gender.
        """
        inflected = [self._old(part) for part in match.parts if part.item[0] == ANY_FORM]
        if None in inflected:
            return []
        old = list(filter(None, inflected))
        start, before = self._modifiers(words, match, old)
        found = []
        for slots in self._readings(words, start, old, before):
            new = self._written(match, old, slots, before)
            if new is not None and (start, new) not in found:
                found.append((start, new))
        return found

    def _old(self, part: Part) -> Paradigm | None:
        return self._paradigm(part.words[0].lower(), part.item[1:])

    def _paradigm(self, word: str, lemma: str) -> Paradigm | None:
        found = [p for p in self._paradigms.of(word) if self._language.folded(p.lemma) == lemma]
        return found[0] if found else None

    def _modifiers(
        self, words: Sequence[str], match: Match, old: Sequence[Paradigm]
    ) -> tuple[int, Phrase | None]:
        """The phrase that ends in the match's first word, if that is a noun."""
        start, paradigms = match.start, list(old[:1])
        if not (old and old[0].role == NOUN and match.parts[0].item[0] == ANY_FORM):
            return start, None
        slots = frozenset(map(plain_slot, old[0].own))
        while start and not self._paradigms.is_function_word(word := words[start - 1].lower()):
            modifiers = [each for each in self._paradigms.of(word) if each.role == MODIFIER]
            shared = [(each, slots.intersection(map(plain_slot, each.own))) for each in modifiers]
            if not (self._morphology.knows(word) and (found := [s for s in shared if s[1]])):
                break
            start, paradigms, slots = start - 1, [found[0][0], *paradigms], found[0][1]
        return start, Phrase(paradigms, slots)

    def _readings(
        self, words: Sequence[str], start: int, old: Sequence[Paradigm], before: Phrase | None
    ) -> list[dict[str, str]]:
        """For each way to read the inflected words, the slot of each role."""
        readings: list[dict[str, str]] = [{}]
        governed = self._prepositions.get(words[start - 1].lower() if start else "", ())
        for role in dict.fromkeys(each.role for each in old):
            own = [each.own for each in old if each.role == role]
            slots = [slot for slot in _CASES_FIRST if all(slot in each for each in own)]
            if role == NOUN and before:
                slots = [slot for slot in slots if plain_slot(slot) in before.slots]
            if role == MODIFIER:
                following = self._paradigms.phrase([w.lower() for w in words[start:]], 0)
                slots = [s for s in slots if following and plain_slot(s) in following.slots] or slots
            # The locative needs a preposition, and the vocative is rare.
            likely = governed or [case_of(s) for s in slots if case_of(s) not in ("loct", "voct")]
            slots = [slot for slot in slots if case_of(slot) in likely] or slots
            readings = [each | {role: slot} for each in readings for slot in slots]
        return [
            each
            for each in readings
            if not {NOUN, MODIFIER} <= each.keys() or plain_slot(each[NOUN]) == plain_slot(each[MODIFIER])
        ]

    def _written(
        self, match: Match, old: Sequence[Paradigm], slots: dict[str, str], before: Phrase | None
    ) -> list[str] | None:
        right, new = match.entry.right, list[str | None]()
        lemmas = [self._paradigm(item[1:], item[1:]) for item in right if item[0] == ANY_FORM]
        if None in lemmas or (lemmas and not old):
            return None
        paradigms = list(filter(None, lemmas))
        slots = dict(slots)
        if noun := next((each for each in paradigms if each.role == NOUN), None):
            slot = _noun_slot(noun, slots.get(NOUN) or slots.get(MODIFIER, ""))
            slots |= {NOUN: slot, MODIFIER: slot}
        if before and (modifiers := before.paradigms[:-1]):
            new += [each.form(slots[NOUN], self._count) for each in modifiers]
        gaps, phrases = (iter([p for p in match.parts if p.item[0] == s]) for s in (GAP, PHRASE))
        for item in right:
            if item == GAP:
                new += next(gaps).words
            elif item[0] == PHRASE:
                new += self._in_case(next(phrases), item[1:], new) or [None]
            elif item[0] == ANY_FORM:
                paradigm = paradigms.pop(0)
                slot = slots.get(paradigm.role) or next(iter(slots.values()))
                new.append(paradigm.form(slot, self._count))
            else:
                new.append(item)
        return None if None in new else list(filter(None, new))

    def _in_case(self, part: Part, case: str, before: Sequence[str | None]) -> list[str] | None:
        assert part.phrase
        if case in map(case_of, part.phrase.slots):
            return list(part.words)
        slot = next(s for s in _CASES_FIRST if s in part.phrase.slots and case_of(s) == part.item[1:])
        # After a preposition a pronoun takes н: `до нього`.
        has_n = bool(before) and before[-1] in self._prepositions
        return part.phrase.inflected(
            f"{case}:{kind_of(slot)}",
            lambda form: self._count(form) + 1e12 * ((form[0] == "н") == has_n),
        )


def _noun_slot(noun: Paradigm, slot: str) -> str:
    """The same case and number, in this noun's gender."""
    same_case = [each for each in SLOTS if each in noun.forms and case_of(each) == case_of(slot)]
    is_plural = kind_of(slot) == "plur"
    same_number = (each for each in same_case if (kind_of(each) == "plur") == is_plural)
    return next(same_number, same_case[0] if same_case else slot)
