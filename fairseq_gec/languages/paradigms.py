"""The forms of a word by their slots, and noun phrases in another case."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from fairseq_gec.languages.morphology import Morphology, Reading
from fairseq_gec.languages.slots import case_of, kind_of, plain_slot, slots_of

NOUN, MODIFIER, VERB, OTHER = "noun", "modifier", "verb", "pronoun or numeral"
Count = Callable[[str], float]
_Family = tuple[object, ...]
# A form with one of these is no stand-in for a form without it.
_MARKS = frozenset(
    ("Dist", "Erro", "Infr", "Arch", "Slng", "Abbr", "Supr", "actv", "pssv", "Name", "Surn", "Patr")
)
_FAMILIES = {"INFN": "VERB", "ADJS": "ADJF", "PRTS": "PRTF"}
_FUNCTION_WORDS = ("PREP", "CONJ", "PRCL")
_LONGEST_PHRASE = 5
_CACHED_WORDS = 2048  # a table takes some kilobytes


class Paradigm(NamedTuple):
    """Of one word, read as one lemma."""

    role: str
    lemma: str
    own: frozenset[str]  # the slots that the word fills
    forms: dict[str, list[str]]  # by slot, the most usual first

    def form(self, slot: str, count: Count | None = None) -> str | None:
        """With `count`, the commonest of the slot's rival forms."""
        rivals = self.forms.get(slot) or self.forms.get(plain_slot(slot))
        if not rivals and case_of(slot) == "accs":
            rivals = self.forms.get(f"acc2:{kind_of(slot)}")
        return (max(rivals, key=count) if count else rivals[0]) if rivals else None


class Phrase(NamedTuple):
    """Modifiers, and then their noun or pronoun."""

    paradigms: list[Paradigm]
    slots: frozenset[str]  # in which all of them agree

    def inflected(self, slot: str, count: Count | None = None) -> list[str] | None:
        head = self.paradigms[-1]
        if case_of(slot) == "accs":  # the noun tells whether it is animate
            animate = f"acc2:{kind_of(slot)}"
            slot = animate if animate in head.forms else plain_slot(slot)
        forms = list(filter(None, (each.form(slot, count) for each in self.paradigms)))
        return forms if len(forms) == len(self.paradigms) else None


class Paradigms:
    def __init__(self, morphology: Morphology, cached_words: int = _CACHED_WORDS) -> None:
        self._morphology = morphology
        self.of = lru_cache(cached_words)(self._of)
        self.slots = lru_cache(cached_words)(self._slots)
        self.is_function_word = lru_cache(cached_words)(self._is_function_word)
        self._table = lru_cache(cached_words)(self._table_of)

    def _slots(self, word: str) -> frozenset[str]:
        return frozenset().union(*map(slots_of, self._by_family(word).values()))

    def _by_family(self, word: str) -> dict[tuple[object, ...], list[Reading]]:
        families: dict[_Family, list[Reading]] = defaultdict(list)
        for reading in self._morphology.readings(word):
            gender = reading.grammemes & {"masc", "femn", "neut", "anim"}
            is_noun = reading.part_of_speech == "NOUN"
            families[reading.lemma, _family(*reading[1:]), is_noun and gender].append(reading)
        return families

    def _of(self, word: str) -> tuple[Paradigm, ...]:
        """For a word in lower case. They are guessed for an unknown one."""
        found = []
        for readings in self._by_family(word).values():
            if own := slots_of(readings):
                lexeme = self._morphology.lexeme(word, readings[0])
                role, forms = self._table(lexeme, _family(*readings[0][1:]))
                found.append(Paradigm(role, readings[0].lemma, own, forms))
        return tuple(found)

    def _table_of(self, lexeme: object, family: _Family) -> tuple[str, dict[str, list[str]]]:
        readings = defaultdict(list)
        for form, each in self._morphology.forms(lexeme):
            if _family(*each[1:]) == family:
                readings[form].append(each)
        slots, forms = {form: slots_of(each) for form, each in readings.items()}, defaultdict(list)
        has_genders = {"masc", "femn"} <= {kind_of(s) for each in slots.values() for s in each}
        role = {"NOUN": NOUN, "VERB": VERB}.get(str(family[0]), OTHER)
        if has_genders and role == OTHER and "nomn:plur" in frozenset().union(*slots.values()):
            role = MODIFIER
        # Clipped verb forms are colloquial, and an adjective's rare endings serve fewer cases.
        usualness = {VERB: len, MODIFIER: lambda form: len(slots[form])}.get(role, lambda _: 0)
        for form in sorted(slots, key=usualness, reverse=True):
            for slot in slots[form]:
                forms[slot].append(form)
        return role, dict(forms)

    def _is_function_word(self, word: str) -> bool:
        """Such as `до` and `та`, which the dictionary also has as a noun or a pronoun."""
        return any(r.part_of_speech in _FUNCTION_WORDS for r in self._morphology.readings(word))

    def phrase(self, words: Sequence[str], start: int) -> Phrase | None:
        """The longest that opens at `start`, of words in lower case."""
        found, modifiers, agreed = None, list[Paradigm](), None
        for word in words[start : start + _LONGEST_PHRASE]:
            if not self._morphology.knows(word) or self.is_function_word(word):
                break
            shared = [(each, frozenset(map(plain_slot, each.own))) for each in self.of(word)]
            shared = [(each, own & (agreed or own)) for each, own in shared if each.role != VERB]
            heads = [(each, own) for each, own in shared if own and each.role != MODIFIER]
            heads.sort(key=lambda head: head[0].role == NOUN)  # `мене` is also a rare noun
            if heads and (not modifiers or heads[0][0].role == NOUN):
                head = heads[0][0]
                slots = (own for each, own in heads if each.lemma == head.lemma)
                found = Phrase([*modifiers, head], frozenset().union(*slots))
            modifier = next(((p, own) for p, own in shared if own and p.role == MODIFIER), None)
            if modifier is None:
                break
            modifiers, agreed = [*modifiers, modifier[0]], modifier[1]
        return found


@cache
def _family(part_of_speech: str | None, grammemes: frozenset[str]) -> _Family:
    """What the forms that may stand in for each other have in common."""
    name = _FAMILIES.get(part_of_speech or "", part_of_speech)
    marks = frozenset(each for each in grammemes if each in _MARKS or each.startswith("V-"))
    is_tense_apart = "past" in grammemes if name == "PRTF" else {"futr", "impf"} <= grammemes
    return name, marks, is_tense_apart


paradigms_of = cache(Paradigms)
