"""What a model reads of the user's words, and which of its edits may reach the user."""

from collections.abc import Sequence

import regex

from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.set_phrases import SetPhrases
from fairseq_gec.languages.spelling import Speller
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import is_punctuation, plain

LONGEST_WORD = 40
_WORD = regex.compile(rf"[\p{{L}}\p{{M}}\d'-]{{1,{LONGEST_WORD - 1}}}\.?")
_PUNCTUATION = regex.compile(r"""(?![:;]-?\))[.,;:!?…"«»“”„'()/‒–—-]{1,4}""")
_APOSTROPHE = regex.compile(r"(?<=\p{L})['’ʼ](?=\p{L})")
_SHORT_SENTENCE = 5


class Guards:
    def __init__(self, language: Language, config: DecodeConfig) -> None:
        self.language = language
        self._config = config
        self._speller, self._phrases = Speller(language), SetPhrases(language)

    def read(self, token: str) -> str:
        """The word that the model is shown for a token."""
        word = "_".join((plain(token) or token).split())[:LONGEST_WORD] or "_"
        return self._speller.without_lookalikes(word)

    def is_editable(self, word: str) -> bool:
        """Numbers, addresses, code, emoji and foreign words are neither changed nor invented."""
        if _WORD.fullmatch(word) and self.language.has_own_letter(word):
            return True
        return bool(_PUNCTUATION.fullmatch(word))

    def is_repetition(self, source: Sequence[str], output: Sequence[str]) -> bool:
        """Models go on after a very short sentence, by saying its words again."""
        old, new = ([w.lower() for w in each if not is_punctuation(w)] for each in (source, output))
        if not self._config.drop_repetitions or not _SHORT_SENTENCE >= len(old) < len(new):
            return False
        return any(new.count(word) > max(1, old.count(word)) for word in new)

    def allows(self, words: Sequence[str], edit: Edit) -> bool:
        old, new = words[edit.start : edit.end], edit.replacement.split()
        if self.language.folded(" ".join(old)) == self.language.folded(edit.replacement):
            return False
        changed = [word for word in (*old, *new) if old.count(word) != new.count(word)]
        if not all(map(self.is_editable, changed)):
            return False
        neighbours = words[max(edit.start - 1, 0) : edit.end + 1]
        if not old and not any(map(self.is_editable, neighbours)):
            return False
        if not old and self._phrases.spans(words, edit.start):
            return False
        longest = self._config.max_edit_words
        if longest is not None and max(len(old), len(new)) > longest:
            return False
        lower_old = [word.lower() for word in old]
        invented = (
            w for w in new if w.lower() not in lower_old and self.language.has_own_letter(w)
        )
        return not self._config.known_words_only or all(map(self._speller.knows, invented))


def with_users_apostrophe(replacement: str, *contexts: str) -> str:
    """Write the apostrophe as the first context that has one does."""
    if "'" in replacement:
        for context in contexts:
            if typed := _APOSTROPHE.search(context):
                return _APOSTROPHE.sub(typed[0], replacement)
    return replacement
