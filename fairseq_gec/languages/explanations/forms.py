"""Why a word takes another form: what it must agree with, or what governs it."""

from collections.abc import Iterable, Sequence

from fairseq_gec.languages.data_files import cases_after_prepositions, rows
from fairseq_gec.languages.explanations.cause import Cause, Change
from fairseq_gec.languages.grammar import CATEGORIES, changes, value_of
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Morphology, Reading
from fairseq_gec.languages.paradigms import MODIFIER, NOUN, Phrase, paradigms_of
from fairseq_gec.languages.slots import case_of, kind_of, plain_slot
from fairseq_gec.text.tokens import is_punctuation

_CASES, _GENDERS = CATEGORIES["case"], CATEGORIES["gender"]
_PERSONS = frozenset(CATEGORIES["person"])
_LONGEST_PHRASE = 5
_FARTHEST_SUBJECT = 8  # words
_OF_PRONOUN = {"я": "1per", "ми": "1per", "ти": "2per", "ви": "2per"}  # a dictionary may not say
_AND = ("і", "й", "та", "и", "або", "чи", "или")


class FormCauses:
    def __init__(self, language: Language, morphology: Morphology) -> None:
        self._morphology, self._paradigms = morphology, paradigms_of(morphology)
        more = {row[0]: row[1].split() for row in rows(language, "more_prepositions.tsv")}
        self._governed = cases_after_prepositions(language) | more

    def is_inflection(self, change: Change) -> bool:
        pairs = zip(change.old, change.new, strict=False)
        return len(change.old) == len(change.new) and all(self._pairs(*each) for each in pairs)

    def of(self, change: Change) -> Cause:
        """For an edit that `is_inflection`."""
        right = [*change.before, *change.new, *change.after]
        at = max(i for i, word in enumerate(right) if word != change.lower[i])
        return self.broken(change, right, at) or self._difference(change.lower[at], right[at])

    def broken(self, change: Change, right: Sequence[str], at: int) -> Cause | None:
        """A requirement that the new word at `at` meets, and the old one does not."""
        if found := self._phrase(right, at):
            start, phrase = found
            end = start + len(phrase.paradigms)
            if cause := self._in_phrase(change, right, at, range(start, end), phrase):
                return cause
        return self._subject(change, right, at)

    def _phrase(self, words: Sequence[str], at: int) -> tuple[int, Phrase] | None:
        """The longest that holds the word, and where it starts."""
        for start in range(max(at - _LONGEST_PHRASE + 1, 0), at + 1):
            phrase = self._paradigms.phrase(words, start)
            if phrase and start + len(phrase.paradigms) > at:
                return start, phrase
        return None

    def _in_phrase(
        self, change: Change, right: Sequence[str], at: int, span: range, phrase: Phrase
    ) -> Cause | None:
        old, noun = self._slots(change.lower[at]), span[-1]
        if not old or old & phrase.slots and at != noun:
            return None
        if at != noun:
            return _disagreement(old, phrase.slots, change.words[noun])
        cases, old_cases = ({case_of(slot) for slot in each} for each in (phrase.slots, old))
        if preposition := self._preposition(right, span.start):
            governed = self._governed[preposition]
            fitting = [case for case in governed if case in cases]
            if fitting and old_cases.isdisjoint(governed):
                variant = "" if len(governed) == 1 else "here" if len(fitting) == 1 else "form"
                values = _CASES[fitting[0]], _only_case(old)
                return Cause("PREPOSITION_CASE", variant, preposition, "case", *values)
        is_counted = span.start and self._is_numeral(right[span.start - 1])
        if is_counted and cases & {"gent", "nomn"} and phrase.paradigms[-1].role == NOUN:
            return Cause("NUMERAL", head=change.words[span.start - 1], category="number")
        if at > change.edit.start or at == span.start:
            return Cause("VOCATIVE", "", "", "case", "vocative") if cases == {"voct"} else None
        modifier = self._slots(right[at - 1], MODIFIER)
        return None if old & modifier else _disagreement(old, phrase.slots, change.words[at - 1])

    def _preposition(self, words: Sequence[str], start: int) -> str | None:
        options = (" ".join(words[start - size : start]) for size in (3, 2, 1) if size <= start)
        return next((each for each in options if each in self._governed), None)

    def _is_numeral(self, word: str) -> bool:
        is_count = word.isdigit() and len(word) < 4  # not a year
        return is_count or any(each.part_of_speech == "NUMR" for each in self._readings(word))

    def _subject(self, change: Change, right: Sequence[str], at: int) -> Cause | None:
        """Only if one word of the clause can be the subject."""
        pairs = [(a, b) for a, b in self._pairs(change.lower[at], right[at]) if _is_predicate(b)]
        if not pairs or not all(_is_predicate(a) for a, _ in pairs):
            return None
        found = [
            (i, nominatives)
            for i in _clause(right, at)
            if (nominatives := self._as_subject(right, i))
            and any(_agree(each, new) for each in nominatives for _, new in pairs)
        ]
        before = [each for each in found if each[0] < at]
        if len(found := before or found) != 1:
            return None
        [(i, nominatives)] = found
        is_joined = not set(right[max(i - 1, 0) : i + 2]).isdisjoint(_AND)
        # After its verb, it may be an object, or the first of a list.
        others = (n for n in _clause(right, at) if n < at)
        is_unsure = i > at and (
            "," in right[i + 1 : i + 2] or any(self._may_be_name(change.words, n) for n in others)
        )
        if (
            is_joined
            or is_unsure
            or any(_agree(each, old) for each in nominatives for old, _ in pairs)
        ):
            return None
        old, new = min(pairs, key=lambda pair: len(changes(*pair)))
        category = next((c for c in changes(old, new) if c in ("number", "gender", "person")), "")
        if not category:
            return None
        values = value_of(new, category), value_of(old, category)
        return Cause("SUBJECT_VERB", "", change.words[i], category, *values)

    def _may_be_name(self, words: Sequence[str], i: int) -> bool:
        return (i > 0 and words[i][0].isupper()) or not self._readings(words[i])

    def _as_subject(self, words: Sequence[str], i: int) -> list[Reading]:
        readings = self._readings(words[i])
        own = [
            r for r in readings if r.part_of_speech in ("NOUN", "NPRO") and "nomn" in r.grammemes
        ]
        is_pronoun = any(each.grammemes & (_PERSONS | {"pers"}) for each in own)
        if not own or is_pronoun:
            return [each for each in own if each.part_of_speech == "NPRO"]
        start, phrase = self._phrase(words, i) or (i, None)
        if not phrase or start + len(phrase.paradigms) != i + 1:
            return []
        previous = self._readings(words[start - 1]) if start else ()
        depends = any(each.part_of_speech in ("PREP", "NOUN", "NUMR") for each in previous)
        return [] if depends or "nomn" not in map(case_of, phrase.slots) else own

    def _difference(self, old: str, new: str) -> Cause:
        """A category is named only if every nearest reading shows the same change."""
        found = [(changes(a, b), a, b) for a, b in self._pairs(old, new)]
        fewest = min(len(each[0]) for each in found)
        steps = {
            (names[0], value_of(b, names[0]), value_of(a, names[0]))
            for names, a, b in found
            if len(names) == fewest > 0
        }
        if len({step[:2] for step in steps}) != 1 or "none" in min(steps):
            categories = {step[0] for step in steps}
            return Cause("WORD_FORM", category=categories.pop() if len(categories) == 1 else "")
        category, expected, given = min(steps)
        variant = category if category in ("case", "number", "gender", "tense") else ""
        return Cause("WORD_FORM", variant, "", category, expected, given * (len(steps) == 1))

    def _pairs(self, old: str, new: str) -> list[tuple[Reading, Reading]]:
        readings = self._readings
        return [(a, b) for a in readings(old) for b in readings(new) if a.lemma == b.lemma]

    def _readings(self, word: str) -> Sequence[Reading]:
        return self._morphology.readings(word) if self._morphology.knows(word) else ()

    def _slots(self, word: str, role: str | None = None) -> set[str]:
        own = (each.own for each in self._paradigms.of(word) if role in (None, each.role))
        return {plain_slot(slot) for slots in own for slot in slots if case_of(slot) in _CASES}


def _only_case(slots: Iterable[str]) -> str:
    cases = {case_of(slot) for slot in slots}
    cases = cases - {"voct"} or cases
    return _CASES["nomn"] if "nomn" in cases else _CASES[cases.pop()] if len(cases) == 1 else ""


def _disagreement(old: set[str], right: Iterable[str], head: str) -> Cause:
    """The category is named if it is the one that differs."""
    steps = {_step(a, b) for a in old for b in right if case_of(b) != "voct"}
    named = sorted(filter(None, steps))
    if len({step[0] for step in named}) != 1:
        return Cause("AGREEMENT", "form", head)
    values = (each[0] * (len(set(each)) == 1) for each in zip(*named, strict=True))
    return Cause("AGREEMENT", "", head, *values)


def _step(old: str, new: str) -> tuple[str, str, str] | None:
    kinds = kind_of(new), kind_of(old)
    if case_of(old) != case_of(new):
        return ("case", _CASES[case_of(new)], _CASES[case_of(old)]) if len({*kinds}) == 1 else None
    if "plur" in kinds:
        return (
            ("number", "plural", "singular")
            if kinds[0] == "plur"
            else ("number", "singular", "plural")
        )
    return "gender", _GENDERS[kinds[0]], _GENDERS[kinds[1]]


def _clause(words: Sequence[str], at: int) -> Iterable[int]:
    for step in (-1, 1):
        for i in range(at + step, at + step * _FARTHEST_SUBJECT, step):
            if not 0 <= i < len(words) or is_punctuation(words[i]):
                break
            yield i


def _is_predicate(reading: Reading) -> bool:
    is_finite = reading.part_of_speech == "VERB" and reading.grammemes.isdisjoint(("infn", "impr"))
    return is_finite or reading.part_of_speech in ("ADJS", "PRTS")


def _agree(subject: Reading, predicate: Reading) -> bool:
    own, its = subject.grammemes, predicate.grammemes
    if ("plur" in own) != ("plur" in its):
        return False
    if its & _PERSONS:
        return bool((own & _PERSONS or {_OF_PRONOUN.get(subject.lemma, "3per")}) & its)
    return "plur" in its or own.isdisjoint(_GENDERS) or bool(own & its & _GENDERS.keys())
