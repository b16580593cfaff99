"""Slips that the dictionary alone can mend, and that are too rare for a small model to learn."""

from functools import cached_property

import regex

from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of

_NOUN_ENDING = regex.compile("(?:[аеиіуы]|ам[и]?|ах|ів|ов[і]?|ом|ой|ою)$")


class Speller:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._lookalikes = str.maketrans(language.lookalikes)
        self._morphology = morphology_of(language)
        self._new_stems = frozenset(row[0] for row in rows(language, "new_words.txt"))
        self._polite = frozenset(row[0] for row in rows(language, "polite.txt"))

    def knows(self, word: str) -> bool:
        """Without a dictionary, every word is known."""
        if self._morphology is None or word.lower() in self._language.more_words:
            return True
        knows = self._morphology.knows
        if knows(word) or self.is_new(word):
            return True
        return "-" in word and all(knows(each) or self.is_new(each) for each in word.split("-"))

    def is_new(self, word: str) -> bool:
        """A noun that is too recent for the dictionary."""
        stem = _NOUN_ENDING.sub("", lower := word.lower())
        is_listed = stem in self._new_stems or lower in self._new_stems
        return is_listed and not (self._morphology and self._morphology.knows(word))

    def may_keep_capital(self, word: str) -> bool:
        """Only the writer knows whether it is a polite `Ви`, or a name that is also a word."""
        readings = self._morphology.readings(word) if self._morphology and word.istitle() else ()
        return any(each.lemma in self._polite or "Name" in each.grammemes for each in readings)

    def is_offensive(self, word: str) -> bool:
        return bool(self._offensive.fullmatch(self._language.folded(word.lower())))

    @cached_property
    def _offensive(self) -> regex.Pattern[str]:
        return regex.compile("|".join(row[0] for row in rows(self._language, "offensive.txt")))

    def mend(self, word: str) -> str:
        return self._with_negation_apart(self.without_lookalikes(word))

    def without_lookalikes(self, word: str) -> str:
        """The word that was meant by one with Latin letters among Cyrillic ones."""
        mended = word.translate(self._lookalikes)
        parts = zip(word.split("-"), mended.split("-"), strict=True)  # `IP-адреса` is right
        is_mixed = mended != word and all(
            old == new or self._language.has_own_letter(old) for old, new in parts
        )
        return (
            mended
            if is_mixed and self._language.is_own_word(mended) and self.knows(mended)
            else word
        )

    def is_never_doubled(self, word: str) -> bool:
        """A preposition or a finite verb. Other words are said twice for emphasis."""
        if not (self._morphology and word.islower() and self._morphology.knows(word)):
            return False
        readings = self._morphology.readings(word)
        return readings[0].part_of_speech == "PREP" or all(
            each.part_of_speech == "VERB" and each.grammemes.isdisjoint(("infn", "impr"))
            for each in readings
        )

    def _with_negation_apart(self, word: str) -> str:
        """Negation stands apart from a verb, unless the dictionary has the two as one word."""
        particle = self._language.negation
        if not (particle and self._morphology and word.lower().startswith(particle)):
            return word
        verb = word[len(particle) :]
        if self.knows(word) or not self._morphology.knows(verb):
            return word
        is_verb = all(r.part_of_speech in ("VERB", "INFN") for r in self._morphology.readings(verb))
        return f"{word[: len(particle)]} {verb}" if is_verb else word
