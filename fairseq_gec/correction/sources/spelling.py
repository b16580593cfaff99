"""A model folder's spelling suggestions, for words and for pairs of words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from fairseq_gec.correction.sources.source import Candidate, Sentence
from fairseq_gec.languages.joins import Joiner
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.spelling_model import SpellingModel, Suggestion
from fairseq_gec.languages.suggestions import Suggester
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import CACHED_READINGS


class Spelling:
    def __init__(self, language: Language, model: SpellingModel) -> None:
        self._suggester, self._joiner = Suggester(language, model), Joiner(language, model)
        self.of_word = lru_cache(CACHED_READINGS)(self._of_word)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        return [[Candidate(edit, "spelling") for edit in self._edits(each)] for each in sentences]

    def _edits(self, sentence: Sentence) -> Iterator[Edit]:
        for i, word in enumerate(sentence.words):
            if found := self.of_word(word, i == 0):
                yield Edit(i, i + 1, *found)
        for i, pair in enumerate(pairwise(sentence.words)):
            if self._joiner.may_join(*pair) and (found := self._joiner.suggest(" ".join(pair))):
                yield Edit(i, i + 2, *found)

    def _of_word(self, word: str, is_first: bool = False) -> Suggestion | None:
        return self._suggester.suggest(word, is_first) or self._joiner.suggest(word)
