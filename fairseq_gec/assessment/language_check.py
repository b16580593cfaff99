"""Whether an exercise is in the model's language, by its own text and its expected answers."""

from functools import cache

from fairseq_gec.assessment.exercise import Exercise
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.spelling import Speller
from fairseq_gec.text.edits import Edit, apply_to_text
from fairseq_gec.text.tokens import plain, spaced

_MOSTLY_FOREIGN = 3  # times as many foreign words as our own


def language_fault(exercise: Exercise, language: Language) -> str | None:
    edits = (Edit(a.start, a.end, a.expected[0] if a.expected else " ") for a in exercise.answers)
    text = plain(apply_to_text(exercise.text, sorted(edits)))
    words = [word for word in spaced(text).split() if Language().is_own_word(word)]
    own = sum(map(language.has_own_letter, words))
    advice = f"not in the model's language ({language.code}); choose another with --model"
    if len(words) - own > _MOSTLY_FOREIGN * own:
        return f"the exercise is {advice}"
    known = _known(words, language)
    if known < own:
        for other in _languages():
            if other.code != language.code and _known(words, other) > known:
                return f"the exercise seems to be in {other.code}, {advice}"
    return None


_languages = cache(Language.bundled)


def _known(words: list[str], language: Language) -> int:
    knows = Speller(language).knows
    return sum(language.is_own_word(word) and knows(word) for word in words)
