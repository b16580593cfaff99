"""Labelled exercises as training data, and as data that a rule is fitted on."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

from fairseq_gec.errors import InputError
from fairseq_gec.text.exercises import Answer, Exercise

_FEWEST = 10  # labels of each kind


def group_of(exercise: Exercise) -> str:
    """The same for all learners' attempts at one sentence."""
    return "".join(filter(str.isalpha, exercise.with_expected(exercise.answers).lower()))


def check_enough(answers: Iterable[Answer]) -> None:
    counts = Counter(answer.label for answer in answers)
    if min(counts["error"], counts["alternative"]) < _FEWEST:
        raise InputError(
            f"Fitting needs {_FEWEST} answers labelled error and {_FEWEST} labelled alternative "
            f"that only a model can decide, not {counts['error']} and {counts['alternative']}."
        )


def split(exercises: Sequence[Exercise], share: float) -> tuple[list[Exercise], list[Exercise]]:
    """Those for training and those for fitting, with no sentence in both.

    Alternatives are rare, so every sentence that has one is kept for fitting.
    """
    kept = {group_of(e) for e in exercises if any(a.label == "alternative" for a in e.answers)}
    parts: tuple[list[Exercise], list[Exercise]] = [], []
    for exercise in exercises:
        group = group_of(exercise)
        parts[group in kept or zlib.crc32(group.encode()) / 2**32 >= share].append(exercise)
    return parts
