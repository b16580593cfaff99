"""The forms in which a word may agree with its neighbours: a case, with a gender or the plural."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_gec.languages.morphology import Reading

_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct", "voct")
_SECOND_CASES = {"gen2": "gent", "loc2": "loct"}
_GENDERS = ("masc", "femn", "neut")
_MODIFIERS = {"ADJF", "PRTF"}
FORMS = [f"{case}:{kind}" for case in _CASES for kind in (*_GENDERS, "plur")]


class Agreement(NamedTuple):
    forms: frozenset[str]
    as_modifier: frozenset[str]  # those of its readings as an adjective or a participle

    def relation_to(self, head: Agreement) -> str | None:
        """None, unless this word may be a modifier and the next has a case."""
        if not (self.as_modifier and head.forms):
            return None
        return "agrees" if self.as_modifier & head.forms else "clashes"


def agreement_of(readings: Sequence[Reading]) -> Agreement:
    forms = [(reading, form) for reading in readings for form in _forms(reading)]
    return Agreement(
        frozenset(form for _, form in forms),
        frozenset(form for reading, form in forms if reading.part_of_speech in _MODIFIERS),
    )


def _forms(reading: Reading) -> Iterator[str]:
    grammemes = {_SECOND_CASES.get(each, each) for each in reading.grammemes}
    kinds = ["plur"] if "plur" in grammemes else grammemes.intersection(_GENDERS) or _GENDERS
    return (f"{case}:{kind}" for case in grammemes.intersection(_CASES) for kind in kinds)
