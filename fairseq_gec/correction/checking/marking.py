"""A Word file, with what `correct` would change as tracked changes."""

from dataclasses import replace

from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.checking.findings import Report, Request
from fairseq_gec.documents.word.reading import WordFile
from fairseq_gec.documents.word.tracking import with_tracked_changes
from fairseq_gec.text.edits import Edit


def marked(checker: Checker, file: WordFile, request: Request) -> tuple[bytes, Report]:
    [report] = checker.reports([replace(request, sure_only=True)])
    changes = ((Edit(f.start, f.end, f.replacements[0]), f.message) for f in report.findings)
    return with_tracked_changes(file, changes), report
