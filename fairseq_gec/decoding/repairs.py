"""The edits that need no model: those of the dictionary, and a folder's spelling suggestions."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from fairseq_gec.decoding.guards import with_users_apostrophe
from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.languages.joins import Joiner
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.spelling import Speller
from fairseq_gec.languages.spelling_model import SpellingModel, Suggestion
from fairseq_gec.languages.suggestions import Suggester
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import CACHED_READINGS, plain


class Repairs:
    def __init__(
        self, language: Language, config: DecodeConfig, spelling: SpellingModel | None = None
    ) -> None:
        self.spelling, self._is_on = spelling, config.dictionary_repairs
        spelling = spelling if self._is_on else None
        self._speller = Speller(language)
        self._suggester = Suggester(language, spelling) if spelling else None
        self._joiner = Joiner(language, spelling) if spelling else None
        self.of_word = lru_cache(CACHED_READINGS)(self._of_word)
        self._of_pair = lru_cache(CACHED_READINGS)(self._joiner.suggest) if self._joiner else None

    def of_sentence(self, tokens: Sequence[str]) -> Iterator[Edit]:
        """They may overlap."""
        for i, token in enumerate(tokens):
            if found := self.of_word(token, i == 0):
                yield Edit(i, i + 1, *found)
        for i in range(1, len(tokens) - 2):
            # Before a sign or a short conjunction it may be meant: "walked, walked, and came".
            is_doubled = self._is_on and tokens[i] == tokens[i + 1] and len(tokens[i + 2]) > 2
            if is_doubled and self._speller.is_never_doubled(plain(tokens[i])):
                yield Edit(i, i + 2, tokens[i])
        if self._of_pair:
            for i, found in enumerate(map(self._of_pair, map(" ".join, pairwise(tokens)))):
                if found:
                    yield Edit(i, i + 2, *found)

    def _of_word(self, token: str, is_first: bool = False) -> Suggestion | None:
        word = plain(token)
        if self._is_on and (mended := self._speller.mend(word)) != word:
            return with_users_apostrophe(mended, token), 1.0
        if not (self._suggester and self._joiner):
            return None
        found = self._suggester.suggest(word, is_first) or self._joiner.suggest(word)
        return found and (with_users_apostrophe(found[0], token), found[1])
