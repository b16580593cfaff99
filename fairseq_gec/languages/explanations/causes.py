"""The cause of any edit. One is named only where the words show it."""

from itertools import pairwise

from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.languages.explanations.cause import Cause, Change
from fairseq_gec.languages.explanations.forms import FormCauses
from fairseq_gec.languages.explanations.punctuation import PunctuationCauses
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.text.tokens import is_punctuation, plain

_OF_OPERATION = {"insert": "WORD_MISSING", "delete": "WORD_EXTRA", "replace": "WORD_CHOICE"}


class Causes:
    def __init__(self, language: Language) -> None:
        morphology = morphology_of(language)
        self.language, self._speller = language, Speller(language)
        self._punctuation, self.types = PunctuationCauses(language), ErrorTypes(language)
        self.forms = FormCauses(language, morphology) if morphology else None

    def of(self, change: Change) -> Cause:
        words, edit, old, new = change.words, change.edit, change.old, change.new
        if all(map(is_punctuation, old + new)):
            return self._punctuation.of(change)
        if old == new:
            return _of_capital(change)
        if len(old) == 2 and old == new * 2 or (not new and old[0] in _beside(change)):
            return Cause("DOUBLED_WORD")
        kind = self.types.of_edit(words, edit)
        if kind == "euphony":
            return self._of_euphony(change)
        if kind == "word order":
            return Cause("WORD_ORDER")
        if old and new and (cause := self._of_spelling(old, new)):
            return cause
        if self.forms and self.forms.is_inflection(change):
            return self.forms.of(change)
        return Cause(_OF_OPERATION[edit.operation])

    def _of_spelling(self, old: list[str], new: list[str]) -> Cause | None:
        was, now = plain(" ".join(old)), plain(" ".join(new))
        if was.replace("'", "") == now.replace("'", ""):
            return Cause("APOSTROPHE", "missing" if len(now) > len(was) else "extra")
        if _letters(was) == _letters(now):
            if "-" in now:
                return Cause("HYPHEN")
            if len(new) == 1:
                return Cause("WRITTEN_TOGETHER")
            is_verb = len(old) == 1 and self._speller.mend(was) == now
            return Cause("NEGATION_APART" if is_verb else "WRITTEN_APART")
        if len(old) > 1 or is_punctuation(was):
            return None
        if letter := next((c for c in was if c.isalpha() and not self._is_own(c)), ""):
            return Cause("FOREIGN_LETTER", head=letter)
        return None if self._speller.knows(was) else Cause("MISSPELLING")

    def _is_own(self, letter: str) -> bool:
        return self.language.has_own_letter(letter)

    def _of_euphony(self, change: Change) -> Cause:
        """By which sounds no longer meet."""
        left, right = "".join(change.before[-1:])[-1:], "".join(change.after[:1])[:2]

        def meetings(words: list[str], is_vowel: bool) -> int:
            sounds = [c for c in left + "".join(words) + right if c not in "ь'"]
            kinds = [c in self.language.vowels if self._is_own(c) else None for c in sounds]
            return sum(a is b is is_vowel for a, b in pairwise(kinds))

        for variant, is_vowel in (("vowels", True), ("consonants", False)):
            if meetings(change.new, is_vowel) < meetings(change.old, is_vowel):
                return Cause("EUPHONY", variant)
        return Cause("EUPHONY")


def _of_capital(change: Change) -> Cause:
    old = " ".join(change.words[change.edit.start : change.edit.end])
    if sum(map(str.isupper, change.edit.replacement)) < sum(map(str.isupper, old)):
        return Cause("LOWER_CASE", "inside" * change.edit.replacement[0].isupper())
    return Cause("SENTENCE_CAPITAL" if all(map(is_punctuation, change.before)) else "CAPITAL")


def _beside(change: Change) -> list[str]:
    return [*change.before[-1:], *change.after[:1]] if len(change.old) == 1 else []


def _letters(text: str) -> str:
    return text.replace("-", "").replace(" ", "")
