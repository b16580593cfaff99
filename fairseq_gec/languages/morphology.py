"""What pymorphy3 knows about words."""

from functools import cache, lru_cache
from typing import NamedTuple

import pymorphy3

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language

_CACHED_WORDS = 200_000


class Reading(NamedTuple):
    lemma: str
    part_of_speech: str | None
    grammemes: frozenset[str]


class Morphology:
    def __init__(self, dictionary: str) -> None:
        try:
            self._analyzer = pymorphy3.MorphAnalyzer(lang=dictionary)
        except ValueError as error:
            raise InputError(
                f"pymorphy3 has no {dictionary!r} dictionary: install pymorphy3-dicts-{dictionary}."
            ) from error
        self.readings = lru_cache(_CACHED_WORDS)(self._readings)
        self.other_forms = lru_cache(_CACHED_WORDS)(self._other_forms)

    def knows(self, word: str) -> bool:
        return bool(self._analyzer.word_is_known(word, strict=True))

    def grammemes(self, word: str) -> set[str]:
        """The union over all readings, which are guessed for an unknown word."""
        return {grammeme for tag in self._analyzer.tag(word) for grammeme in tag.grammemes}

    def _readings(self, word: str) -> tuple[Reading, ...]:
        return tuple(
            Reading(parse.normal_form, parse.tag.POS and str(parse.tag.POS), parse.tag.grammemes)
            for parse in self._analyzer.parse(word)
        )

    def _other_forms(self, word: str) -> dict[str, int]:
        """Other forms of a lower-case word's lemma, with the number of grammemes that change."""
        forms: dict[str, int] = {}
        if self.knows(word):
            parse = self._analyzer.parse(word)[0]
            for form in parse.lexeme:
                distance = len(form.tag.grammemes - parse.tag.grammemes)
                forms[form.word] = min(distance, forms.get(form.word, distance))
            forms.pop(word, None)
        return forms


_load = cache(Morphology)


def morphology_of(language: Language) -> Morphology | None:
    return _load(language.morphology) if language.morphology else None
