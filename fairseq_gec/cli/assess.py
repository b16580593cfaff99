"""`fairseq-gec assess`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_gec.assessment import measures
from fairseq_gec.assessment.exercise import Assessment, Exercise
from fairseq_gec.assessment.readers import read_rows
from fairseq_gec.assessment.settings import RULES, split_overrides
from fairseq_gec.cli.streams import Streams, check_writable, open_streams
from fairseq_gec.cli.verdict_formats import FORMATS
from fairseq_gec.errors import InputError
from fairseq_gec.recipes.progress import say
from fairseq_gec.text.files import write_lines

if TYPE_CHECKING:
    from fairseq_gec.assessment.assessor import Assessor


def main(args: argparse.Namespace) -> None:
    overrides = [*args.overrides, *([f"rule={args.rule}"] if args.rule else [])]
    split_overrides(overrides)
    if args.report:
        check_writable(Path(args.report), filter(None, (args.file, args.output)))
    with open_streams(args) as streams:
        from fairseq_gec.assessment.assessor import Assessor  # slow, so files are checked first

        job = _Job(Assessor.load(args.model or ["ru"], overrides), streams)
        for text in FORMATS[args.format](job.assessments()):
            streams.write(text)
    job.summarise(args.report and Path(args.report))
    if job.faults:
        sys.exit(2)


class _Job:
    def __init__(self, assessor: "Assessor", streams: Streams) -> None:
        self._assessor, self._streams = assessor, streams
        self._labelled: list[Assessment] = []
        self.faults = 0

    def assessments(self) -> Iterator[Assessment]:
        assessor, streams = self._assessor, self._streams
        must_warn = assessor.config.rule == "contrast" and not assessor.calibration
        with streams.progress("exercises") as bar:
            for rows in streams.batches(read_rows(streams.lines, streams.name)):
                exercises: list[Exercise] = []
                for line, exercise, fault in rows:
                    if fault := fault or (exercise and assessor.fault(exercise)) or "":
                        say(f"fairseq-gec: {streams.name}, line {line}: {fault}.")
                        self.faults += 1
                    elif exercise:
                        exercises.append(exercise)
                if exercises and must_warn:
                    say(
                        "No rule is fitted for this model: p_error is not calibrated, "
                        "and every alternative needs review."
                    )
                    must_warn = False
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
