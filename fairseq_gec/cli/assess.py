"""`fairseq-gec assess`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairseq_gec.assessment import measures
from fairseq_gec.assessment.assessor import Assessor
from fairseq_gec.assessment.formats import FORMATS
from fairseq_gec.assessment.settings import RULES
from fairseq_gec.assessment.verdicts import Assessment
from fairseq_gec.cli.streams import Input, open_input, open_output, write_all
from fairseq_gec.errors import InputError
from fairseq_gec.text.exercise_files import read_rows
from fairseq_gec.text.exercises import Exercise
from fairseq_gec.text.output import check_writable, write_lines
from fairseq_gec.text.progress import say

_BATCH_ROWS = 2000


def main(args: argparse.Namespace) -> None:
    options = {"rule": args.rule, "explain": args.explain}
    overrides = [*args.overrides, *(f"{key}={value}" for key, value in options.items() if value)]
    if args.report:
        check_writable(Path(args.report), filter(None, (args.file, args.output)))
    with (
        open_output(args.output, [args.file]) as output,
        open_input(args.file, args.encoding) as source,
    ):
        job = _Job(Assessor.load(args.model or ["ru"], overrides), source)
        with source.progress("exercises", output) as bar:
            write_all(output, FORMATS[args.format](job.assessments(bar)))
        if job.faults and not job.assessed:
            sys.exit(2)  # and an earlier output stays
    job.summarise(args.report and Path(args.report))
    if job.faults:
        sys.exit(2)


class _Job:
    def __init__(self, assessor: Assessor, source: Input) -> None:
        self._assessor, self._source = assessor, source
        self._labelled: list[Assessment] = []
        self.faults = self.assessed = 0

    def assessments(self, bar: Any) -> Iterator[Assessment]:
        assessor, source = self._assessor, self._source
        is_unfitted = assessor.config.rule == "contrast" and not assessor.calibration
        for rows in source.batches(read_rows(source.lines, source.name), _BATCH_ROWS):
            exercises: list[Exercise] = []
            for line, exercise, fault in rows:
                if fault := fault or (exercise and assessor.fault(exercise)) or "":
                    say(f"fairseq-gec: {source.name}, line {line}: {fault}.")
                    self.faults += 1
                elif exercise:
                    exercises.append(exercise)
            if exercises and is_unfitted and not self.assessed:
                say(
                    "No rule is fitted for this model: p_error is not calibrated, "
                    "and alternatives need review."
                )
            self.assessed += len(exercises)
            for assessment in assessor.assess(exercises):
                if measures.labelled([assessment]):
                    self._labelled.append(assessment)
                yield assessment
            bar.update(len(rows))

    def summarise(self, report: Path | None) -> None:
        answers, rule = measures.labelled(self._labelled), self._assessor.config.rule
        if report:
            if not answers:
                raise InputError("--report needs answers with a label: error or alternative.")
            write_lines(report, self._report(rule))
        elif (accuracy := measures.balanced_accuracy(answers)) is not None:
            say(
                f"Balanced accuracy {accuracy:.1f} on {len(answers)} labelled answers; "
                "--report FILE tells more."
            )

    def _report(self, rule: str) -> Iterator[str]:
        exercises, notes = [each.exercise for each in self._labelled], []
        others = [each for each in RULES if each != rule]
        try:
            by_rule = self._assessor.assess_by(exercises, others)
        except InputError as error:  # the re-ranker may be out of reach
            notes.append(f"The rule `reranked` was not run. {error}")
            by_rule = self._assessor.assess_by(exercises, [r for r in others if r != "reranked"])
        return measures.report({rule: self._labelled, **by_rule}, self._assessor.forms, notes)
