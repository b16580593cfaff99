"""A user's own words. Each is right in all its forms, which the morphology guesses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import regex

from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.text.tokens import plain

_WORD = regex.compile(r"\w+(?:['-]\w+)*")
_OPENING = 3  # letters that all forms of a word share


class PersonalDictionary:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self.entries: dict[str, set[str]] = defaultdict(set)  # by their opening
        for word in _WORD.findall(plain(" ".join(words)).lower().replace("ё", "е")):
            self.entries[word[: min(_OPENING, max(len(word) - 1, 1))]].add(word)

    def protects(self, old: Sequence[str], new: Sequence[str], language: Language) -> bool:
        """Whether an edit loses one of the words. It may put one in another form."""
        if not self.entries:
            return False
        old_words, new_words = ({plain(word) for word in each} for each in (old, new))
        lost, gained = old_words - new_words, new_words - old_words
        is_recased = {word.lower() for word in lost} == {word.lower() for word in gained}
        if is_recased and any(word.islower() for word in lost):
            return False
        return any(
            is_recased or not self._is_inflected(word, gained, language)
            for word in lost
            if self._holds(word, language)
        )

    def _holds(self, word: str, language: Language) -> bool:
        word = word.lower().replace("ё", "е")
        near = (e for n in range(_OPENING) for e in self.entries.get(word[: n + 1], ()))
        return any(word == each or _are_forms(word, each, language) for each in near)

    def _is_inflected(self, word: str, gained: set[str], language: Language) -> bool:
        """Only the dictionary's own words are inflected surely enough."""
        morphology = morphology_of(language)
        is_known = morphology is not None and morphology.knows(word)
        return is_known and any(_are_forms(word.lower(), each.lower(), language) for each in gained)


def _are_forms(word: str, other: str, language: Language) -> bool:
    morphology = morphology_of(language)
    if morphology is None:
        return False
    own, others = ({each.lemma for each in morphology.readings(w)} for w in (word, other))
    if own & others:
        return True
    # The lemmas of unknown words are guessed, and not alike for each form.
    is_guessed = not (morphology.knows(word) or morphology.knows(other))
    return is_guessed and bool(_stems(word, language) & _stems(other, language))


def _stems(word: str, language: Language) -> set[str]:
    endings = (each for row in rows(language, "endings.txt") for each in row[0].split())
    return {word, *(word.removesuffix(each) for each in endings if len(word) - len(each) > 2)}
