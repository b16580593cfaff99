"""What pymorphy3 knows about words."""

from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pymorphy3

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.tokens import CACHED_READINGS

_NAMES = frozenset(("Name", "Surn", "Patr", "Geox", "Orgn", "Init"))
_WRONG = frozenset(("Dist", "Erro"))


class Reading(NamedTuple):
    lemma: str
    part_of_speech: str | None
    grammemes: frozenset[str]


class Change(NamedTuple):
    """How another form of a lemma differs from a word."""

    part_of_speech: str | None
    lost: frozenset[str]
    gained: frozenset[str]


def _units(dictionary: str) -> list[Any]:
    """Its usual ways to read a word, less those for Latin letters, which take half of the time."""
    usual = getattr(pymorphy3.lang, dictionary, pymorphy3.lang.ru).DEFAULT_UNITS
    latin = pymorphy3.units.LatinAnalyzer, pymorphy3.units.RomanNumberAnalyzer
    groups = (each if isinstance(each, list) else [each] for each in usual)
    return list(
        filter(None, ([unit for unit in each if not isinstance(unit, latin)] for each in groups))
    )


class Morphology:
    def __init__(self, dictionary: str, strict: bool) -> None:
        """Unless `strict`, a word is also known with е for its ё."""
        self._strict = strict
        try:
            self._analyzer = pymorphy3.MorphAnalyzer(lang=dictionary, units=_units(dictionary))
        except ValueError as error:
            raise InputError(
                f"pymorphy3 has no {dictionary!r} dictionary: install pymorphy3-dicts-{dictionary}."
            ) from error
        self._of_tag = cache(lambda tag: (tag.POS and str(tag.POS), tag.grammemes))
        self._words = self._analyzer.dictionary.words
        self.readings = lru_cache(CACHED_READINGS)(self._readings)

    def knows(self, word: str) -> bool:
        return word.lower() in self._words if self._strict else self._analyzer.word_is_known(word)

    def is_distorted(self, word: str) -> bool:
        """Listed as a wrong word. The Ukrainian dictionary says so of mere Russisms too."""
        return all(_WRONG & each.grammemes for each in self.readings(word)) and self.knows(word)

    def is_name(self, word: str) -> bool:
        return all(_NAMES & each.grammemes for each in self.readings(word))

    def may_open_sentence(self, word: str) -> bool:
        """False where a capital is likelier a name's. Not every dictionary marks places."""
        readings = self.readings(word) if self.knows(word) and not word[1:].isupper() else ()
        if not readings or any(_NAMES & each.grammemes for each in readings):
            return False
        is_nominal = all(each.part_of_speech in ("NOUN", "ADJF") for each in readings)
        is_subject = any("nomn" in r.grammemes and "plur" not in r.grammemes for r in readings)
        return not is_nominal or is_subject

    def _readings(self, word: str) -> tuple[Reading, ...]:
        """They are guessed for an unknown word."""
        return tuple(
            [Reading(p.normal_form, *self._of_tag(p.tag)) for p in self._analyzer.parse(word)]
        )

    def lexeme(self, word: str, reading: Reading) -> Hashable:
        """The same for all forms of a reading's lemma."""
        return self._analyzer.parse(word)[self.readings(word).index(reading)].normalized

    def forms(self, lexeme: Any) -> list[tuple[str, Reading]]:
        return [(f.word, Reading(f.normal_form, *self._of_tag(f.tag))) for f in lexeme.lexeme]

    def other_forms(self, word: str) -> dict[str, Change]:
        """Other forms of a lower-case word's likeliest lemma, each with its smallest change."""
        forms: dict[str, Change] = {}
        if self.knows(word):
            parse = self._analyzer.parse(word)[0]
            own, part_of_speech = parse.tag.grammemes, parse.tag.POS and str(parse.tag.POS)
            for form in parse.lexeme:
                change = Change(part_of_speech, own - form.tag.grammemes, form.tag.grammemes - own)
                if form.word not in forms or len(change.gained) < len(forms[form.word].gained):
                    forms[form.word] = change
            forms.pop(word, None)
        return forms


_load = cache(Morphology)


def morphology_of(language: Language) -> Morphology | None:
    return _load(language.morphology, not language.fold) if language.morphology else None
