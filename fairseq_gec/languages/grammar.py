"""The grammatical categories in which two readings of a word may differ."""

from os.path import commonprefix

from fairseq_gec.languages.morphology import Reading

# When several categories change at once, the first names the error.
CATEGORIES = {
    "aspect": {"perf": "perfective", "impf": "imperfective"},
    "verb form": {
        "infn": "infinitive",
        "INFN": "infinitive",
        "impr": "imperative",
        "Impe": "impersonal",
        "GRND": "gerund",
        "PRTF": "participle",
        "PRTS": "short participle",
        "actv": "active",
        "pssv": "passive",
    },
    "tense": {"past": "past", "pres": "present", "futr": "future"},
    "person": {"1per": "first", "2per": "second", "3per": "third"},
    "case": {
        "nomn": "nominative",
        "gent": "genitive",
        "datv": "dative",
        "accs": "accusative",
        "ablt": "instrumental",
        "loct": "locative",
        "voct": "vocative",
        "gen2": "partitive",
        "loc2": "second locative",
    },
    "number": {"plur": "plural"},
    "gender": {"masc": "masculine", "femn": "feminine", "neut": "neuter"},
}
VERBS = {"VERB", "INFN", "GRND", "PRTF", "PRTS"}
_UNMARKED = {"number": "singular", "verb form": "finite"}
_ASPECT_SUFFIX = 5  # at most so many letters at the end tell the two verbs of a pair apart


def changes(old: Reading, new: Reading) -> list[str]:
    changed = old.grammemes ^ new.grammemes
    names = [name for name, grammemes in CATEGORIES.items() if not changed.isdisjoint(grammemes)]
    # Plurals have no gender, so its loss is part of the change in number.
    return [name for name in names if name != "gender" or "number" not in names]


def value_of(reading: Reading, category: str) -> str:
    values = [
        name for grammeme, name in CATEGORIES[category].items() if grammeme in reading.grammemes
    ]
    return " ".join(values) or _UNMARKED.get(category, "none")


def is_aspect_pair(old: Reading, new: Reading) -> bool:
    """The dictionaries give the two verbs lemmas that differ by a prefix or a suffix."""
    if not {old.part_of_speech, new.part_of_speech} <= VERBS or "aspect" not in changes(old, new):
        return False
    short, long = sorted((old.lemma.removesuffix("ся"), new.lemma.removesuffix("ся")), key=len)
    stem = len(commonprefix([short, long]))
    return long.endswith(short) or stem >= max(4, len(short) - _ASPECT_SUFFIX + 1)
