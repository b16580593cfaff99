"""Idioms that look like lists or clauses, and take no punctuation inside: `ни свет ни заря`."""

from collections.abc import Sequence

from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.language import Language


class SetPhrases:
    def __init__(self, language: Language) -> None:
        self._language = language
        # For each pair of neighbours: the phrases that have it, and how many words precede its gap.
        self._by_pair: dict[tuple[str, ...], list[tuple[list[str], int]]] = {}
        for phrase in (row[0].split() for row in rows(language, "set_phrases.txt")):
            for gap in range(1, len(phrase)):
                self._by_pair.setdefault(tuple(phrase[gap - 1 : gap + 1]), []).append((phrase, gap))

    def spans(self, words: Sequence[str], position: int) -> bool:
        """Whether one runs over the gap before a word."""

        def folded(start: int, end: int) -> list[str]:
            return [self._language.folded(word.lower()) for word in words[max(start, 0) : end]]

        return any(
            folded(position - gap, position - gap + len(phrase)) == phrase
            for phrase, gap in self._by_pair.get(tuple(folded(position - 1, position + 1)), ())
        )
