"""Word features: what the dictionary and the spelling say about each source word."""

import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from fairseq_gec.languages.agreement import FORMS, Agreement, agreement_of
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.text.tokens import CACHED_READINGS, plain

_SHAPES = ("capital", "upper", "digit", "punctuation", "foreign", "known", "unknown")
_JOINS = ("solid-left", "solid-right", "hyphen-left", "hyphen-right", "in-compound")
_LETTER_PLACES = (0, 1, -2, -1)  # euphony depends on the sounds at a word's edges
_SIGNS = {"Pd": "dash", "Pi": "quote", "Pf": "quote"}  # by Unicode category: texts differ in them
_AGREEMENTS = ("agrees-left", "agrees-right", "clashes-left", "clashes-right")


class WordFeatures:
    """Numbers the features of a language. Trained models depend on this order."""

    def __init__(
        self, language: Language, lemma_buckets: int = 0, cached_words: int = CACHED_READINGS
    ) -> None:
        self._language, self._lemma_buckets = language, lemma_buckets
        self._morphology = morphology_of(language)
        letters = [*language.alphabet, "vowel", "consonant"]
        names = [*_SHAPES, *_JOINS, *language.grammemes]
        names += [f"{place}:{letter}" for place in _LETTER_PLACES for letter in letters]
        self._is_full = language.feature_set >= 2
        if self._is_full:
            names += ["dash", "quote", *_AGREEMENTS, *FORMS]
            names += [f"likeliest:{grammeme}" for grammeme in language.grammemes]
        names += [f"lemma:{bucket}" for bucket in range(lemma_buckets)]
        self._ids = {name: i for i, name in enumerate(names)}
        self._of_word = lru_cache(cached_words)(self._describe)
        self._distinct_agreements: dict[Agreement, Agreement] = {}
        self._of_pair = lru_cache(CACHED_READINGS)(self._relate)
        self._agreement = lru_cache(cached_words)(self._agreement_of)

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
                    for relation in self._of_pair(left, right):
                        features[i - 1].append(self._ids[f"{relation}-right"])
                        features[i].append(self._ids[f"{relation}-left"])
        return features

    def _relate(self, left: str, right: str) -> tuple[str, ...]:
        assert self._morphology
        spellings = {"solid": left + right, "hyphen": f"{left}-{right}"}
        relations = [join for join, word in spellings.items() if self._morphology.knows(word)]
        if self._is_full and (found := self._agreement(left).relation_to(self._agreement(right))):
            relations.append(found)
        return tuple(relations)

    def _agreement_of(self, word: str) -> Agreement:
        assert self._morphology
        agreement = agreement_of(self._morphology.readings(word))
        return self._distinct_agreements.setdefault(agreement, agreement)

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
                names += self._from_dictionary(word)
            if self._lemma_buckets:
                names.append(
                    f"lemma:{zlib.crc32(self._lemma(word).encode()) % self._lemma_buckets}"
                )
        elif word:
            names.append("quote" if word == '"' else _SIGNS.get(unicodedata.category(word[0]), ""))
        return tuple(self._ids[name] for name in names if name in self._ids)

    def _lemma(self, word: str) -> str:
        readings = self._morphology.readings(word) if self._morphology else ()
        return readings[0].lemma if readings else word.lower()

    def _from_dictionary(self, word: str) -> Iterator[str]:
        assert self._morphology
        is_listed = self._is_full and word.lower() in self._language.more_words
        yield "known" if is_listed or self._morphology.knows(word) else "unknown"
        readings = self._morphology.readings(word)
        yield from sorted(frozenset().union(*(each.grammemes for each in readings)))
        if readings and self._is_full:
            yield from sorted(f"likeliest:{grammeme}" for grammeme in readings[0].grammemes)
            yield from sorted(self._agreement(word).forms)
