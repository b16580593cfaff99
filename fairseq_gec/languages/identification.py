"""Tells a language from others of its script. The dictionary raises doubts; langid decides."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from fairseq_gec.languages.data_files import DATA
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.spelling import Speller
from fairseq_gec.text.tokens import CACHED_READINGS, plain, spaced

CYRILLIC_MODEL = DATA / "cyrillic" / "langid.npz.xz"
OTHER_SCRIPT = "other"
_FEWEST_WORDS = 4  # fewer in another script are a name, or a command
_STRANGE_SHARE = 0.1  # fewer unknown words than this raise no doubt
_SAMPLE = 2000  # characters
_LEAD = 10.0  # in log-likelihood: a learner's misspellings alone give another language less


@cache
def _langid(is_cyrillic: bool) -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(CYRILLIC_MODEL if is_cyrillic else MODEL_FILE)


class Identifier:
    def __init__(self, language: Language) -> None:
        self.language, self._speller = language, Speller(language)
        self._knows = lru_cache(CACHED_READINGS)(self._is_known)
        self._is_lettered = lru_cache(CACHED_READINGS)(lambda word: any(map(str.isalpha, word)))
        self._is_in_script = lru_cache(CACHED_READINGS)(language.has_own_letter)

    def language_of(self, words: Sequence[str]) -> str | None:
        """None, for too few letters to tell."""
        ours, lettered = self.in_script(words), sum(map(self._is_lettered, words))
        if 0 < lettered <= 3 * len(ours):
            return self.rival(ours) or self.language.code
        return OTHER_SCRIPT if not ours and lettered >= _FEWEST_WORDS else None

    def in_script(self, words: Sequence[str]) -> list[str]:
        return list(filter(self._is_in_script, words))

    def rival(self, ours: Sequence[str]) -> str | None:
        """The code of a language that explains the words in our script far better."""
        known = self._count(ours)
        if len(ours) - known < max(1, _STRANGE_SHARE * len(ours)):
            return None
        ranking = _langid("я" in self.language.alphabet).rank(" ".join(ours).lower())
        best, score = ranking[0]
        lead = score - dict(ranking).get(self.language.code, score)
        is_one_slip = len(ours) - known == 1 < known
        if lead > _LEAD and not is_one_slip:
            return best
        other = _bundled(best) if lead > 0 else None  # as in a short sentence
        return best if other and other._count(ours) > known else None

    def reads_as(self, words: Sequence[str], code: str) -> bool:
        """For a sentence that stands among those of another language, however short it is."""
        other, ours = _bundled(code), self.in_script(words)
        return other is not None and other._count(ours) >= self._count(ours)

    def _count(self, words: Sequence[str]) -> int:
        return sum(map(self._knows, words))

    def _is_known(self, word: str) -> bool:
        return self.language.is_own_word(word) and self._speller.knows(word)


def likeliest(text: str, languages: Sequence[Language]) -> str | None:
    """The code of one of a few languages, by letters of its own or else by its dictionary."""
    if len(languages) == 1:
        return languages[0].code
    letters = set(text := text[:_SAMPLE].lower())
    fitting = [
        each
        for each in languages
        if all(letters & set(other.alphabet) <= set(each.alphabet) for other in languages)
    ]
    if len(fitting) == 1:
        return fitting[0].code
    words = [word for word in spaced(plain(text)).split() if word[0].isalpha()]
    known = {each.code: _known(words, each) for each in languages}
    best, second = sorted(known, key=lambda code: -known[code])[:2]
    return best if known[best] > known[second] else None


def _known(words: Sequence[str], language: Language) -> int:
    morphology = morphology_of(language)
    own = filter(language.is_own_word, words)
    return sum(morphology is None or morphology.knows(word) for word in own)


@cache
def _bundled(code: str) -> Identifier | None:
    return next((Identifier(each) for each in Language.bundled() if each.code == code), None)
