"""Word features: what the dictionary and the spelling say about each source word."""

from collections.abc import Sequence
from functools import lru_cache

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.text.tokens import plain

_SHAPES = ("capital", "upper", "digit", "punctuation", "foreign", "known", "unknown")
_JOINS = ("solid-left", "solid-right", "hyphen-left", "hyphen-right", "in-compound")
_LETTER_PLACES = (0, 1, -2, -1)  # euphony depends on the sounds at a word's edges


class WordFeatures:
    """Numbers the features of a language. Trained models depend on this order."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._morphology = morphology_of(language)
        letters = [*language.alphabet, "vowel", "consonant"]
        names = [*_SHAPES, *_JOINS, *language.grammemes]
        names += [f"{place}:{letter}" for place in _LETTER_PLACES for letter in letters]
        self._ids = {name: i for i, name in enumerate(names)}
        self._of_word = lru_cache(200_000)(self._describe)

    def __len__(self) -> int:
        return len(self._ids)

    def of_sentence(self, words: Sequence[str]) -> list[list[int]]:
        """The feature ids of each word."""
        words = [plain(word) for word in words]
        features = [list(self._of_word(word)) for word in words]
        if self._morphology:
            knows = self._morphology.knows
            for i in range(1, len(words)):
                left, right = words[i - 1], words[i]
                if right == "-" and knows("".join(words[i - 1 : i + 2])):
                    features[i].append(self._ids["in-compound"])
                elif left.isalpha() and right.isalpha():
                    for join, spelling in (("solid", left + right), ("hyphen", f"{left}-{right}")):
                        if knows(spelling):
                            features[i - 1].append(self._ids[f"{join}-right"])
                            features[i].append(self._ids[f"{join}-left"])
        return features

    def _describe(self, word: str) -> tuple[int, ...]:
        is_own = self._language.has_own_letter(word)
        shapes = {
            "capital": word[:1].isupper(),
            "upper": word.isupper(),
            "digit": any(map(str.isdigit, word)),
            "punctuation": not any(map(str.isalnum, word)),
            "foreign": not is_own and any(map(str.isalpha, word)),
        }
        names = [shape for shape, holds in shapes.items() if holds]
        if is_own:
            for place in _LETTER_PLACES if len(word) > 1 else (0, -1):
                letter = word[place].lower()
                sound = "vowel" if letter in self._language.vowels else "consonant"
                names += f"{place}:{letter}", f"{place}:{sound}"
            if self._morphology:
                names.append("known" if self._morphology.knows(word) else "unknown")
                names += sorted(self._morphology.grammemes(word))
        return tuple(self._ids[name] for name in names if name in self._ids)
