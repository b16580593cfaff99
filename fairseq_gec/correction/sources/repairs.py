"""Slips that the dictionary alone can mend."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from fairseq_gec.correction.sources.source import Candidate, Sentence, Source
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import CACHED_READINGS, plain


class Repairs(Source):
    def __init__(self, language: Language) -> None:
        self._speller = Speller(language)
        self.of_word = lru_cache(CACHED_READINGS)(self._of_word)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        return [[Candidate(edit, "repair") for edit in self._edits(each)] for each in sentences]

    def _edits(self, sentence: Sentence) -> Iterator[Edit]:
        tokens, words, _ = sentence
        for i, mended in enumerate(map(self.of_word, tokens)):
            if mended:
                yield Edit(i, i + 1, mended)
        for i in range(1, len(words) - 2):
            # Before a sign or a short conjunction it may be meant: "walked, walked, and came".
            is_doubled = words[i] == words[i + 1] and len(words[i + 2]) > 2
            if is_doubled and self._speller.is_never_doubled(words[i]):
                yield Edit(i, i + 2, words[i])

    def _of_word(self, token: str) -> str | None:
        mended = self._speller.mend(word := plain(token))
        return mended if mended != word else None
