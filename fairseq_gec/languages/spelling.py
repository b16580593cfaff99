"""Slips that the dictionary alone can mend, and that are too rare for a small model to learn."""

from collections.abc import Iterable, Iterator

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of

# How often each kind of guess is right on GERA's training set, in round figures.
_BY_SOUND, _BY_ANY_LETTER = 0.8, 0.5
_SHORTEST_BY_SOUND, _SHORTEST_BY_ANY_LETTER, _LONGEST = 4, 7, 30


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

    def mend(self, word: str) -> tuple[str, float] | None:
        """The word that was meant, and how sure that is."""
        mended = self._with_negation_apart(self.without_lookalikes(word))
        if mended != word:
            return mended, 1.0
        # A capital may be a name's, and the dictionary lacks many names.
        is_plain = word.islower() and word.isalpha() and self._language.is_own_word(word)
        if not (self._language.slips and is_plain and len(word) <= _LONGEST) or self.knows(word):
            return None
        if len(word) >= _SHORTEST_BY_SOUND and (found := self._known(self._by_sound(word))):
            return found[0], _BY_SOUND
        found = (
            self._known(self._by_any_letter(word)) if len(word) >= _SHORTEST_BY_ANY_LETTER else []
        )
        return (found[0], _BY_ANY_LETTER) if len(found) == 1 else None

    def _known(self, words: Iterable[str]) -> list[str]:
        return list(filter(self.knows, dict.fromkeys(map(self._language.folded, words))))

    def _by_sound(self, word: str) -> Iterator[str]:
        """With one of the language's slips undone, or a consonant doubled or made single."""
        consonants = [i for i in range(1, len(word)) if word[i] not in self._language.vowels]
        yield from (
            word[:i] + word[i + 1 :] for i in consonants if i > 1 and word[i] == word[i - 1]
        )
        yield from (word[: i + 1] + word[i:] for i in consonants)
        for slip in self._language.slips:
            first, second = [*slip.split(), ""][:2]
            for wrong, right in ((first, second), (second, first)):
                places = (i for i in range(len(word) + 1) if word.startswith(wrong, i))
                yield from (word[:i] + right + word[i + len(wrong) :] for i in places)

    def _by_any_letter(self, word: str) -> Iterator[str]:
        for i in range(1, len(word) + 1):
            head, tail = word[:i], word[i:]
            yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
            for letter in self._language.alphabet:
                yield from (head + letter + tail, head + letter + tail[1:])

    def without_lookalikes(self, word: str) -> str:
        """The word that was meant by one with Latin letters among Cyrillic ones."""
        mended = word.translate(self._lookalikes)
        is_mixed = mended != word and self._language.has_own_letter(word)
        return (
            mended
            if is_mixed and self._language.is_own_word(mended) and self.knows(mended)
            else word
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
