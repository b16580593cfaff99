"""The verdicts that need no model, under any rule."""

from fairseq_gec.assessment.blanks import Blank
from fairseq_gec.assessment.forms import Forms
from fairseq_gec.assessment.verdicts import ANSWER, AssessedAnswer
from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.text.tokens import is_punctuation

_UNSURE = 0.9


def settle(blank: Blank, forms: Forms) -> AssessedAnswer | None:
    """Also notes in the blank what it is to be weighed against."""
    answer, given = blank.answer, forms.words(blank.given)
    if any(given == forms.words(expected) for expected in answer.expected):
        return AssessedAnswer(answer, "correct", 0.0, False)
    others = [option for option in answer.options if forms.words(option) != given]
    # A blank may be a word's ending, which the dictionary knows only with the rest of the word.
    whole, rivals = blank.with_rest_of_word(blank.given), [*answer.expected] or others
    if rivals:
        blank.expected = forms.closest(blank.given, rivals)
        blank.difference = forms.difference(whole, blank.with_rest_of_word(blank.expected))
    expected = list(map(blank.with_rest_of_word, answer.expected))

    def error(cause: Cause | None, is_sure: bool = True) -> AssessedAnswer:
        blank.is_flawed = True
        suggestions = dict.fromkeys(filter(None, [blank.expected, *rivals]))
        spellings = list(suggestions) or forms.spellings(whole) or [*filter(None, [answer.lemma])]
        return AssessedAnswer(
            answer, "error", 1.0 if is_sure else _UNSURE, not is_sure, spellings, "", cause
        )

    if not given or (all(map(is_punctuation, given)) and any(map(str.isalnum, "".join(expected)))):
        return error(Cause(ANSWER, "none", category="no answer"))
    if answer.options and len(others) == len(answer.options):
        return error(Cause(ANSWER, "option", category="option"))
    if answer.options and blank.difference and expected:
        return error(forms.flaw(whole, expected))
    if flaw := forms.flaw(whole, expected):
        # Where the dictionary lacks the expected word too, the gap may be the dictionary's.
        is_rare = not expected or not all(map(forms.is_in_dictionary, expected))
        return error(flaw, not (is_rare and forms.is_in_alphabet(whole)))
    return None
