"""Word features: what the dictionary and the spelling say about each source word."""

import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from fairseq_gec.languages.agreement import FORMS, Agreement, agreement_of
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Reading, morphology_of
from fairseq_gec.text.tokens import CACHED_READINGS

_SHAPES = ("capital", "upper", "digit", "punctuation", "foreign", "known", "unknown")
_JOINS = ("solid-left", "solid-right", "hyphen-left", "hyphen-right", "in-compound")
_LETTER_PLACES = (0, 1, -2, -1)  # euphony depends on the sounds at a word's edges
_SIGNS = {"Pd": "dash", "Pi": "quote", "Pf": "quote"}  # by Unicode category: texts differ in them
_AGREEMENTS = ("agrees-left", "agrees-right", "clashes-left", "clashes-right")
_NO_AGREEMENT = agreement_of(())


class _Word(NamedTuple):
    bits: int
    lemma: int
    agreement: Agreement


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
        self.names = names
        self._bits = {name: 1 << i for i, name in enumerate(names)}
        self._of_word = lru_cache(cached_words)(self._describe)
        self._of_tags = lru_cache(CACHED_READINGS)(self._describe_tags)

    def __len__(self) -> int:
        return len(self.names)

    def of_sentence(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Each plain word's features as the bits of a number, and 1 + its lemma's bucket, or 0."""
        described = list(map(self._of_word, words))
        features = [each.bits for each in described]
        if self._morphology:
            knows, bits = self._morphology.knows, self._bits
            for i, (left, right) in enumerate(pairwise(words), 1):
                if right == "-" and knows("".join(words[i - 1 : i + 2])):
                    features[i] |= bits["in-compound"]
                elif left.isalpha() and right.isalpha():
                    relations = (
                        knows(left + right) and "solid",
                        knows(f"{left}-{right}") and "hyphen",
                        described[i - 1].agreement.relation_to(described[i].agreement),
                    )
                    for relation in filter(None, relations):
                        features[i - 1] |= bits[f"{relation}-right"]
                        features[i] |= bits[f"{relation}-left"]
        return features, [each.lemma for each in described]

    def _describe(self, word: str) -> _Word:
        is_own = self._language.has_own_letter(word)
        shapes = {
            "capital": word[:1].isupper(),
            "upper": word.isupper(),
            "digit": not word.isalpha() and any(map(str.isdigit, word)),
            "punctuation": not any(map(str.isalnum, word)),
            "foreign": not is_own and any(map(str.isalpha, word)),
        }
        names = [shape for shape, holds in shapes.items() if holds]
        if not is_own:
            kind = "quote" if word == '"' else _SIGNS.get(unicodedata.category(word[:1] or " "), "")
            return _Word(self._as_bits([*names, kind]), 0, _NO_AGREEMENT)
        for place in _LETTER_PLACES if len(word) > 1 else (0, -1):
            letter = word[place].lower()
            sound = "vowel" if letter in self._language.vowels else "consonant"
            names += f"{place}:{letter}", f"{place}:{sound}"
        readings = self._morphology.readings(word) if self._morphology else ()
        if self._morphology:
            is_listed = self._is_full and word.lower() in self._language.more_words
            names.append("known" if is_listed or self._morphology.knows(word) else "unknown")
        bits, agreement = self._of_tags(tuple(reading[1:] for reading in readings))
        lemma, buckets = readings[0].lemma if readings else word.lower(), self._lemma_buckets
        bucket = 1 + zlib.crc32(lemma.encode()) % buckets if buckets else 0
        return _Word(self._as_bits(names) | bits, bucket, agreement)

    def _describe_tags(self, tags: tuple[tuple[Any, ...], ...]) -> tuple[int, Agreement]:
        """Thousands of words have the same readings, but for their lemmas."""
        readings = [Reading("", *tag) for tag in tags]
        names = [grammeme for reading in readings for grammeme in reading.grammemes]
        if not (readings and self._is_full):
            return self._as_bits(names), _NO_AGREEMENT
        agreement = agreement_of(readings)
        names += [*(f"likeliest:{each}" for each in readings[0].grammemes), *agreement.forms]
        return self._as_bits(names), agreement

    def _as_bits(self, names: Iterable[str]) -> int:
        return sum(filter(None, map(self._bits.get, set(names))))
