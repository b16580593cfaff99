"""The places that a word can fill in its paradigm, named so that words which agree share one."""

from collections.abc import Iterator, Sequence
from functools import cache

from fairseq_gec.languages.agreement import FORMS
from fairseq_gec.languages.morphology import Reading

KINDS = ("masc", "femn", "neut", "plur")
# Trained models depend on this order. `acc2` is the accusative that looks like the genitive.
SLOTS = (
    *FORMS,
    *("acc2:masc", "acc2:plur", "gen2:masc", "loc2:masc"),
    *(f"{form}:{kind}" for form in ("short", "past") for kind in KINDS),
    *(f"{form}:{kind}" for form in ("1per", "2per", "3per", "impr") for kind in ("sing", "plur")),
    "infn:",
)
_PLAIN_CASES = {"acc2": "accs", "gen2": "gent", "loc2": "loct"}
_CASES = frozenset(slot[:4] for slot in FORMS) | _PLAIN_CASES.keys()
_PERSONS = frozenset(("1per", "2per", "3per"))
_FINITE = _PERSONS | {"past", "pres", "futr", "impr", "Impe"}


@cache
def case_of(slot: str) -> str:
    """Or what a verb has in its place: its person, `past`, `impr` or `infn`."""
    form = slot.partition(":")[0]
    return _PLAIN_CASES.get(form, form)


def kind_of(slot: str) -> str:
    return slot.partition(":")[2]


@cache
def plain_slot(slot: str) -> str:
    """Without the second cases, which words in agreement need not share."""
    return f"{case_of(slot)}:{kind_of(slot)}"


def slots_of(readings: Sequence[Reading]) -> frozenset[str]:
    """For readings of one word, and one lemma."""
    return _of_tags(tuple([reading[1:] for reading in readings]))


@cache
def _of_tags(tags: tuple[tuple[str | None, frozenset[str]], ...]) -> frozenset[str]:
    slots = {slot for tag in tags for slot in _slots(*tag)}
    for kind in ("masc", "plur"):
        if {f"accs:{kind}", f"gent:{kind}"} <= slots and f"nomn:{kind}" not in slots:
            slots = slots - {f"accs:{kind}"} | {f"acc2:{kind}"}
    return frozenset(slot if slot in SLOTS else plain_slot(slot) for slot in slots)


def _slots(part_of_speech: str | None, grammemes: frozenset[str]) -> Iterator[str]:
    number = "plur" if "plur" in grammemes else "sing"
    kinds = ["plur"] if number == "plur" else grammemes.intersection(KINDS) or KINDS[:3]
    if part_of_speech in ("ADJS", "PRTS"):
        yield from (f"short:{kind}" for kind in kinds)
    elif part_of_speech not in ("VERB", "INFN"):
        # The Ukrainian dictionary has lost the case of some lemmas.
        cases = grammemes & _CASES or ["nomn"] * (part_of_speech == "NOUN")
        yield from (f"{case}:{kind}" for case in cases for kind in kinds)
    elif grammemes.isdisjoint(_FINITE):  # not every infinitive is tagged as one
        yield "infn:"
    elif "impr" in grammemes:
        yield from [f"impr:{number}"] * grammemes.isdisjoint(("1per", "incl"))
    elif "past" in grammemes:
        yield from (f"past:{kind}" for kind in kinds)
    else:
        yield from (f"{person}:{number}" for person in grammemes & _PERSONS)
