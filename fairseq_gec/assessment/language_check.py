"""Whether an exercise is in the model's language, by its own text and its expected answers."""

from fairseq_gec.languages.identification import Identifier
from fairseq_gec.languages.language import Language
from fairseq_gec.text.edits import Edit, apply_to_text
from fairseq_gec.text.exercises import Exercise
from fairseq_gec.text.tokens import plain, spaced

_MOSTLY_FOREIGN = 3  # times as many foreign words as our own


def language_fault(exercise: Exercise, identifier: Identifier) -> str | None:
    language = identifier.language
    edits = (Edit(a.start, a.end, a.expected[0] if a.expected else " ") for a in exercise.answers)
    text = plain(apply_to_text(exercise.text, sorted(edits)))
    words = [word for word in spaced(text).split() if Language().is_own_word(word)]
    own = identifier.in_script(words)
    advice = f"not in the model's language ({language.code}); choose another with --model"
    if len(words) - len(own) > _MOSTLY_FOREIGN * len(own):
        return f"the exercise is {advice}"
    if rival := identifier.rival(own):
        return f"the exercise seems to be in {rival}, {advice}"
    return None
