"""What the dictionary shows of an answer in its sentence: a free variant, or a broken link."""

from fairseq_gec.assessment.blanks import Blank, Sentence
from fairseq_gec.assessment.verdicts import ANSWER
from fairseq_gec.languages.explanations.cause import Cause, Change
from fairseq_gec.languages.explanations.forms import FormCauses
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Morphology, Reading
from fairseq_gec.text.edits import Edit

FREE_VARIANT = Cause(ANSWER, "variant", category="variant")
_DECISIVE = ("PREPOSITION_CASE", "AGREEMENT", "SUBJECT_VERB")
_SUBSTANDARD = frozenset(("Dist", "Erro", "Infr", "Arch", "Slng", "Abbr", "loc2"))


class Grammar:
    def __init__(self, language: Language, morphology: Morphology) -> None:
        self._morphology, self._causes = morphology, FormCauses(language, morphology)

    def read(self, blank: Blank) -> Cause | None:
        """For another form of the expected words, among the learner's other answers."""
        given, expected = blank.sentence(), blank.sentence({blank: blank.expected or ""})
        if self._is_free_variant(given, expected):
            return FREE_VARIANT
        new = " ".join(expected.words[expected.start : expected.end])
        change = Change(given.words, Edit(given.start, given.end, new))
        if change.old == change.new or not self._causes.is_inflection(change):
            return None
        return self._causes.of(change)

    def _is_free_variant(self, given: Sentence, expected: Sentence) -> bool:
        """Whether the answer can be read in every way that the expected one can."""
        old, new = (each.words[each.start : each.end] for each in (given, expected))
        before = self._readings(given.words[given.start - 1]) if given.start else ()
        # The partitive follows a verb or a measure, and only a verb is sure.
        is_partitive = any(each.part_of_speech in ("VERB", "INFN", "NPRO") for each in before)
        pairs = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
        return (
            len(old) == len(new)
            and bool(pairs)
            and all(self._are_variants(*pair, is_partitive) for pair in pairs)
        )

    def _are_variants(self, given: str, expected: str, is_partitive: bool) -> bool:
        own = [r for r in self._readings(given) if r.grammemes.isdisjoint(_SUBSTANDARD)]
        lemmas = {each.lemma for each in own}
        needed = [each for each in self._readings(expected) if each.lemma in lemmas]
        needed = [each for each in needed if each.lemma == needed[0].lemma]  # the likeliest
        if not needed or given.lower() == expected.lower():
            return False
        # `його` and `нього`, or a noun's two genitives in two senses, are not free.
        is_bound = any(each.part_of_speech == "NPRO" for each in needed) or (
            any(
                {"NOUN", "masc", "gent"} <= r.grammemes and "plur" not in r.grammemes
                for r in needed
            )
            and not any("gen2" in each.grammemes for each in own)
        )
        places = [{_place(each, is_partitive) for each in side} for side in (needed, own)]
        lexemes = [
            {self._morphology.lexeme(word, each) for each in side}
            for word, side in ((expected, needed), (given, own))
        ]
        return not is_bound and places[0] <= places[1] and not lexemes[0].isdisjoint(lexemes[1])

    def _readings(self, word: str) -> tuple[Reading, ...]:
        return self._morphology.readings(word) if self._morphology.knows(word) else ()


def is_broken(blank: Blank) -> bool:
    """Whether it breaks a link to the exercise's own words. Other answers may change with it."""
    cause, others = blank.cause, (b for b in blank.context.blanks if b is not blank)
    if not cause or cause.rule not in _DECISIVE or len(blank.partners()) > 1:
        return False
    return not any(
        each.difference and cause.head.lower() in each.given.lower().split() for each in others
    )


def _place(reading: Reading, is_partitive: bool) -> tuple[str, frozenset[str]]:
    own = (each for each in reading.grammemes if not each.startswith("V-") and each != "alt")
    return reading.lemma, frozenset("gent" if e == "gen2" and is_partitive else e for e in own)
