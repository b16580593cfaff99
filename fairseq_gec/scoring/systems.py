"""A system's output, and the checks that it belongs to the gold file."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import regex
from rapidfuzz.fuzz import ratio

from fairseq_gec.errors import InputError
from fairseq_gec.scoring.raw import tokenized_like
from fairseq_gec.text.edits import Edit, apply_to_text
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.m2 import AnnotatedSentence

_ATTACHED_MARK = regex.compile(r"(?<!\S)(\S*\p{L})([,.!?:;])(?!\S)")
_SHIFTED_RUN = 3  # this many lines in a row that belong to other sentences are no accident


@dataclass
class System:
    name: str
    hypotheses: list[str]  # tokenised, one for each gold sentence
    nbest: list[list[str]] | None = None
    at_threshold: Callable[[float], list[str]] | None = None  # without edits of less confidence


def read_system(path: Path, sentences: int) -> System:
    """Plain lines, lines of hypotheses separated by tabs, or the JSON Lines of `correct`."""
    lines = list(read_lines(path))
    while len(lines) > sentences and not lines[-1].strip():
        lines.pop()
    if lines and lines[0].startswith('{"'):
        return _from_json(path, lines)
    rows = [line.strip().split("\t") for line in lines]
    has_lists = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    if has_lists:
        return System(str(path), [row[0] for row in rows], rows)
    return System(str(path), lines)


def _from_json(path: Path, lines: list[str]) -> System:
    hypotheses, nbest, edited = [], [], []
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            hypotheses.append(" ".join(record["corrected"].split()))
            nbest.append([str(each["corrected"]) for each in record.get("nbest", [])])
            edits = [
                Edit(int(e["start"]), int(e["end"]), str(e["replacement"]), float(e["confidence"]))
                for e in record["edits"]
            ]
            edited.append((str(record["source"]), edits))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path}, line {number} is not a record of --format jsonl.") from error
    return System(
        str(path),
        hypotheses,
        nbest if all(nbest) else None,
        lambda threshold: [
            apply_to_text(source, (edit for edit in edits if edit.confidence >= threshold))
            for source, edits in edited
        ],
    )


def checked(gold: Sequence[AnnotatedSentence], system: System, is_raw: bool = False) -> System:
    """Refuse output that would get a score near zero for a reason other than its quality."""
    if len(system.hypotheses) != len(gold):
        raise InputError(
            f"{system.name} has {len(system.hypotheses)} lines, "
            f"but the gold has {len(gold)} sentences."
        )
    sources = [" ".join(sentence.words) for sentence in gold]
    system = _tokenized(gold, system) if is_raw else system
    _check_tokenised(sources, system)
    _check_not_shifted(sources, system)
    return system


def _tokenized(gold: Sequence[AnnotatedSentence], raw: System) -> System:
    def cut(lines: list[str]) -> list[str]:
        return [tokenized_like(each.words, line) for each, line in zip(gold, lines, strict=True)]

    lists, at = zip(gold, raw.nbest or (), strict=False), raw.at_threshold
    nbest = [[tokenized_like(each.words, line) for line in lines] for each, lines in lists]
    return System(
        raw.name, cut(raw.hypotheses), nbest or None, (lambda t: cut(at(t))) if at else None
    )


def _check_tokenised(sources: list[str], system: System) -> None:
    attached, apart = [], 0
    for number, (source, line) in enumerate(zip(sources, system.hypotheses, strict=True), 1):
        if line != source and any(f"{w} {m}" in source for w, m in _ATTACHED_MARK.findall(line)):
            attached.append(number)
        else:
            apart += " ," in line or " ." in line
    if len(attached) > apart:
        raise InputError(
            f"{system.name} is not tokenised like the gold: punctuation is attached to words "
            f"in {len(attached)} lines, first in line {attached[0]}. `score --raw` tokenises it."
        )


def _check_not_shifted(sources: list[str], system: System) -> None:
    def is_elsewhere(i: int) -> bool:
        line = system.hypotheses[i]
        if ratio(line, sources[i]) > 70:
            return False
        return any(ratio(line, other) > 85 for other in sources[max(i - 3, 0) : i + 4])

    shortest = min(_SHIFTED_RUN, max(len(sources) - 1, 1))
    for shifted, run in groupby(range(len(sources)), is_elsewhere):
        lines = list(run)
        if shifted and len(lines) >= shortest:
            raise InputError(
                f"{system.name} is shifted against the gold: from line {lines[0] + 1} on, "
                "its lines correct neighbouring sentences."
            )
