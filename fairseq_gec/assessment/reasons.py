"""The one reason for a verdict, as fields and as a sentence."""

from dataclasses import replace

from fairseq_gec.assessment.blanks import Blank
from fairseq_gec.assessment.grammar import FREE_VARIANT
from fairseq_gec.assessment.verdicts import ANSWER, AssessedAnswer
from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.languages.explanations.messages import messages_in
from fairseq_gec.languages.grammar import CATEGORIES

_NAMED = (*CATEGORIES, "adjective form", "animacy")


def explained(blank: Blank, assessed: AssessedAnswer, explain: str) -> AssessedAnswer:
    is_error = assessed.verdict == "error"
    if assessed.verdict == "correct" or not (is_error or blank.answer.expected):
        return assessed
    cause = assessed.cause or _cause(blank, is_error)
    given, expected = map(blank.with_rest_of_word, (blank.given, blank.expected or ""))
    reason = messages_in(explain).of(cause, given, expected, blank.context.language.code)
    if assessed.cause:  # its head is the faulty word, and not one that requires a form
        cause = replace(cause, head="")
    return replace(assessed, reason=reason, cause=cause)


def _cause(blank: Blank, is_error: bool) -> Cause:
    if blank.difference is None:
        return Cause(ANSWER, "unlikely")
    read = blank.cause or Cause("WORD_FORM")
    category = read.category or blank.difference.category
    if read is FREE_VARIANT or (is_error and read.rule != "WORD_FORM"):
        return replace(read, category=category)
    if read.rule != "WORD_FORM":
        read, category = Cause("WORD_FORM"), blank.difference.category
    variant = "category" if category in _NAMED else "other"
    return Cause(ANSWER, variant, "", category, read.expected, read.given)
