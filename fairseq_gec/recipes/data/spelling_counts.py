"""Counts the words of clean text, and those pairs of words that spelling suggestions ask about."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import wordfreq

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Morphology
from fairseq_gec.text.tokens import CACHED_WORDS, plain

_COMMON_WORDS = 3000  # any pair of these is counted; others only if they also make one word
_FREQUENT_PAIR = 25
_MODERN_WORDS = 1e8  # the counts are for so many
_ENDINGS = 60
_FEWEST_CAPITALS, _MOST_LOWER = 8, 0.02


def modern_counts(language: Language, size: int) -> Counter[str]:
    """Of the commonest words in wordfreq, if it has the language."""
    counts: Counter[str] = Counter()
    if language.code in wordfreq.available_languages():
        for word, share in wordfreq.get_frequency_dict(language.code).items():
            if len(counts) < size and language.has_own_letter(word):
                counts[language.folded(word)] += round(share * _MODERN_WORDS)
    return counts


def common_endings(morphology: Morphology, words: Iterable[str]) -> list[str]:
    """What follows the part that a word shares with its lemma."""
    endings: Counter[str] = Counter()
    for word in filter(morphology.knows, words):
        lemma = morphology.readings(word)[0].lemma
        stem = next((n for n in range(len(word), 0, -1) if lemma.startswith(word[:n])), 0)
        endings.update([word[stem:], lemma[stem:]])
    return [ending for ending, _ in endings.most_common(_ENDINGS)]


def names_in(language: Language, morphology: Morphology, sentences: Iterable[str]) -> list[str]:
    """The nouns that nearly always have a capital after a word in lower case."""
    words = Counter(
        word
        for sentence in sentences
        for before, word in pairwise(sentence.split())
        if before.islower()
    )
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for word, count in words.items():
        if word[1:].islower() and morphology.knows(word):
            readings = morphology.readings(word)
            for lemma in {each.lemma for each in readings if each.part_of_speech == "NOUN"}:
                counts[word.islower()][language.folded(lemma)] += count
    return sorted(
        lemma
        for lemma, count in counts[False].items()
        if count >= _FEWEST_CAPITALS and counts[True][lemma] <= _MOST_LOWER * count
    )


class SpellingCounter:
    """Counts the text once, for use with any part of the gold targets."""

    def __init__(
        self,
        language: Language,
        text: Callable[[], Iterable[str]],
        targets: Sequence[str],
        size: int,
    ) -> None:
        self._language, self._size = language, size
        self._key = lru_cache(CACHED_WORDS)(self._key_of)
        self._words = self._count_words(text())
        ranked = [word for word, _ in (self._words + self._count_words(targets)).most_common(size)]
        self._kept, self._common = set(ranked), set(ranked[:_COMMON_WORDS])
        self._pairs = self._count_pairs(text())

    def counts(self, targets: Sequence[str]) -> tuple[dict[str, int], dict[str, int]]:
        words = (self._words + self._count_words(targets)).most_common(self._size)
        pairs = {
            " ".join(pair): count
            for pair, count in (self._pairs + self._count_pairs(targets)).items()
            if count >= _FREQUENT_PAIR or self._makes_word(*pair)
        }
        return dict(words), pairs

    def _key_of(self, token: str) -> str:
        word = plain(token)
        return self._language.folded(word.lower()) if self._language.is_own_word(word) else ""

    def _count_words(self, sentences: Iterable[str]) -> Counter[str]:
        tokens = chain.from_iterable(map(str.split, sentences))
        return Counter(filter(None, map(self._key, tokens)))

    def _count_pairs(self, sentences: Iterable[str]) -> Counter[tuple[str, str]]:
        return Counter(
            pair
            for sentence in sentences
            for pair in pairwise(map(self._key, sentence.split()))
            if self._common.issuperset(pair) or (all(pair) and self._makes_word(*pair))
        )

    def _makes_word(self, left: str, right: str) -> bool:
        return left + right in self._kept or f"{left}-{right}" in self._kept
