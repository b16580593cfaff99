"""Whole documents with the sure findings applied. A Word file gets them as tracked changes."""

from collections.abc import Iterable
from dataclasses import replace

from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.checking.finding import Finding
from fairseq_gec.correction.checking.findings import Report, Request
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.documents.word.reading import WordFile
from fairseq_gec.documents.word.tracking import with_tracked_changes
from fairseq_gec.text.edits import Edit, apply_to_text


def corrected(checker: Checker, document: Document, request: Request) -> tuple[str, Report]:
    [report] = checker.reports([replace(request, document=document, sure_only=True)])
    return applied(document.text, report.findings), report


def marked(checker: Checker, file: WordFile, request: Request) -> tuple[bytes, Report]:
    _, report = corrected(checker, file.document, request)
    return with_tracked_changes(file, ((_edit(f), f.message) for f in report.findings)), report


def applied(text: str, findings: Iterable[Finding]) -> str:
    return apply_to_text(text, map(_edit, findings))


def _edit(finding: Finding) -> Edit:
    return Edit(finding.start, finding.end, finding.replacements[0])
