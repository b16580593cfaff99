"""Tells a language from others of its script, by the words that each dictionary knows."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.spelling import Speller
from fairseq_gec.text.tokens import CACHED_READINGS

_FEWEST_STRANGE, _STRANGE_SHARE = 2, 0.2  # fewer unknown words than this are a writer's errors
_MANY_STRANGE = 4


class Identifier:
    def __init__(self, language: Language) -> None:
        self.language, self._speller = language, Speller(language)
        self._knows = lru_cache(CACHED_READINGS)(self._is_known)
        self._is_lettered = lru_cache(CACHED_READINGS)(lambda word: any(map(str.isalpha, word)))
        self._is_in_script = lru_cache(CACHED_READINGS)(language.has_own_letter)

    def is_language_of(self, words: Sequence[str]) -> bool:
        """Whether a sentence, which may have errors, is worth correcting."""
        ours = list(filter(self._is_in_script, words))
        if not 0 < sum(map(self._is_lettered, words)) <= 3 * len(ours):
            return False
        strange = [word for word in ours if not self._knows(word)]
        if not (strange and self.language.morphology):
            return True
        if sum(map(str.islower, strange)) >= max(_MANY_STRANGE, len(ours) / 2):  # names aside
            return False
        is_odd = len(strange) >= max(_FEWEST_STRANGE, _STRANGE_SHARE * len(ours))
        has_other_letters = not all(map(self.language.is_own_word, filter(str.isalpha, strange)))
        return not ((is_odd or has_other_letters) and self.rival(words))

    def rival(self, words: Sequence[str]) -> Language | None:
        """A bundled language that knows more of the words."""
        known = self._count(words)
        if known == sum(map(self._is_in_script, words)):
            return None
        return next((each.language for each in self._others if each._count(words) > known), None)

    @cached_property
    def _others(self) -> list["Identifier"]:
        return [Identifier(each) for each in Language.bundled() if each.code != self.language.code]

    def _count(self, words: Sequence[str]) -> int:
        return sum(map(self._knows, words))

    def _is_known(self, word: str) -> bool:
        return self.language.is_own_word(word) and self._speller.knows(word)
