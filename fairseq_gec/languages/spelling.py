"""Slips that the dictionary alone can mend, and that are too rare for a small model to learn."""

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of


class Speller:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._lookalikes = str.maketrans(language.lookalikes)
        self._morphology = morphology_of(language)

    def knows(self, word: str) -> bool:
        """Without a dictionary, every word is known."""
        if self._morphology is None or word.lower() in self._language.more_words:
            return True
        knows = self._morphology.knows
        return knows(word) or ("-" in word and all(map(knows, word.split("-"))))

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
