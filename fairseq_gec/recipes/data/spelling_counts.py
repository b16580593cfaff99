"""Counts the words of clean text, and those pairs of words that spelling suggestions ask about."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from fairseq_gec.languages.language import Language
from fairseq_gec.text.tokens import CACHED_WORDS, plain

_COMMON_WORDS = 3000  # any pair of these is counted; others only if they also make one word
_FREQUENT_PAIR = 25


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
