"""Which candidates are safe, and how they are written among the user's words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import regex

from fairseq_gec.correction.sources.source import MODEL, Candidate, Sentence
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.languages.set_phrases import SetPhrases
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import Edit, apply_to_words, shifted
from fairseq_gec.text.tokens import is_punctuation

LONGEST_WORD = 40
_WORD = regex.compile(rf"[\p{{L}}\p{{M}}\d'-]{{1,{LONGEST_WORD - 1}}}\.?")
_PUNCTUATION = regex.compile(r"""(?![:;]-?\))[.,;:!?…"«»“”„'()/‒–—-]{1,4}""")
_APOSTROPHE = regex.compile(r"(?<=\p{L})['’ʼ](?=\p{L})")
_SHORT_SENTENCE = 5


class Guards:
    def __init__(self, language: Language, config: DecodeConfig) -> None:
        self._language, self.config = language, config
        self._speller, self._phrases = Speller(language), SetPhrases(language)

    def passed(self, sentence: Sentence, candidates: Sequence[Candidate]) -> list[Edit]:
        """Those of one source."""
        words = sentence.words
        edits = [each.edit for each in candidates if self._is_harmless(words, each.edit)]
        if edits and candidates[0].source == MODEL:  # only a model makes things up
            edits = [edit for edit in edits if self._is_plausible(words, edit)]
            if self._is_repetition(words, edits):
                return []
            edits = [part for edit in edits for part in _word_by_word(words, edit)]
        return [_as_typed(sentence, edit) for edit in edits]

    def _is_editable(self, word: str) -> bool:
        """Numbers, addresses, code, emoji and foreign words are neither changed nor invented."""
        if _WORD.fullmatch(word) and self._language.has_own_letter(word):
            return True
        return bool(_PUNCTUATION.fullmatch(word))

    def _is_harmless(self, words: Sequence[str], edit: Edit) -> bool:
        old, new = words[edit.start : edit.end], edit.replacement.split()
        changed = [word for word in (*old, *new) if old.count(word) != new.count(word)]
        if not all(map(self._is_editable, changed)):
            return False
        if any(map(self._speller.is_offensive, new)) and not any(
            map(self._speller.is_offensive, old)
        ):
            return False
        if len(old) == 1 and self._is_abbreviation(words, edit.start):
            return False
        return bool(old) or (
            any(map(self._is_editable, words[max(edit.start - 1, 0) : edit.end + 1]))
            and not self._phrases.spans(words, edit.start)
        )

    def _is_abbreviation(self, words: Sequence[str], i: int) -> bool:
        """An unknown word with a stop, after which the sentence goes on."""
        goes_on = words[i + 1 : i + 2] == (".",) and "".join(words[i + 2 : i + 3]).islower()
        return goes_on and words[i].isalpha() and not self._speller.knows(words[i])

    def _is_plausible(self, words: Sequence[str], edit: Edit) -> bool:
        old, new, language = words[edit.start : edit.end], edit.replacement.split(), self._language
        if language.folded(" ".join(old)) == language.folded(edit.replacement):
            return False
        longest = self.config.max_edit_words
        if longest is not None and max(len(old), len(new)) > longest:
            return False
        lower_old = [word.lower() for word in old]
        lower_new = edit.replacement.lower().split()
        if any(self._speller.is_new(w) for w in lower_old if w not in lower_new):
            return False
        lowered = (word for word in old if word not in new and word.lower() in lower_new)
        if any(map(self._speller.may_keep_capital, lowered)):
            return False
        invented = (w for w in new if w.lower() not in lower_old and language.has_own_letter(w))
        return not self.config.known_words_only or all(map(self._speller.knows, invented))

    def _is_repetition(self, words: Sequence[str], edits: list[Edit]) -> bool:
        """Models go on after a very short sentence, by saying its words again."""
        if not self.config.drop_repetitions or sum(map(str.isalpha, words)) > _SHORT_SENTENCE:
            return False
        sides = words, apply_to_words(words, edits)
        old, new = ([w.lower() for w in each if not is_punctuation(w)] for each in sides)
        is_longer = _SHORT_SENTENCE >= len(old) < len(new)
        return is_longer and any(new.count(word) > max(1, old.count(word)) for word in new)


def _word_by_word(words: Sequence[str], edit: Edit) -> Iterator[Edit]:
    parts = word_edits(words[edit.start : edit.end], edit.replacement.split())
    return (part._replace(confidence=edit.confidence) for part in shifted(parts, edit.start))


def _as_typed(sentence: Sentence, edit: Edit) -> Edit:
    """A word that only moves keeps its marks, and an apostrophe is the user's own."""
    old, new = sentence.tokens[edit.start : edit.end], edit.replacement.split()
    typed = (
        dict(zip(sentence.words[edit.start : edit.end], old, strict=True))
        if len(old) + len(new) > 2
        else {}
    )
    written = [
        typed.get(word) or with_users_apostrophe(word, chain(old, sentence.tokens)) for word in new
    ]
    return edit._replace(replacement=" ".join(written))


def with_users_apostrophe(word: str, contexts: Iterable[str]) -> str:
    """As the first context that has one writes it."""
    typed = next(filter(None, map(_APOSTROPHE.search, contexts)), None) if "'" in word else None
    return _APOSTROPHE.sub(typed[0], word) if typed else word
