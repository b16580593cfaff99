"""`fairseq-gec check`."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from fairseq_gec.cli.documents import naming, read_dictionaries, report_skipped
from fairseq_gec.cli.finding_formats import PAGE_START, as_html, as_jsonl, as_text
from fairseq_gec.cli.streams import open_input, open_output, write_all
from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.checking.findings import Request
from fairseq_gec.correction.threads import tune_interpreter
from fairseq_gec.documents.syntaxes import MAX_DOCUMENT, Document, is_word_file, syntax_of
from fairseq_gec.errors import DocumentError


def main(args: argparse.Namespace) -> None:
    checker = Checker.load(
        args.model, args.overrides, read_dictionaries(args.dictionary), args.ignore
    )
    tune_interpreter()
    has_findings = False
    with open_output(args.output, [*args.files, *args.dictionary]) as output:
        write_all(output, [PAGE_START] * (args.format == "html"))
        for name in args.files or [None]:
            document, label = _read(name, args), name or "-"
            with naming(label):
                [report] = checker.reports(
                    [Request(document, None, args.explain, checker.preferences)]
                )
            shown = label, document.text, report.findings
            if args.format == "text":
                write_all(output, as_text(*shown, output.isatty() and not os.getenv("NO_COLOR")))
            else:
                write_all(output, (as_html if args.format == "html" else as_jsonl)(*shown))
            report_skipped(label, Counter(report.languages), [e.code for e in checker.languages])
            has_findings |= bool(report.findings)
    sys.exit(int(has_findings))


def _read(name: str | None, args: argparse.Namespace) -> Document:
    if name and is_word_file(name):
        from fairseq_gec.cli.word import read_word_file

        return read_word_file(name).document
    with open_input(name, args.encoding) as source, naming(source.name):
        lines = []
        for line in source.lines:
            if source.characters > MAX_DOCUMENT:
                raise DocumentError(f"`check` reads at most {MAX_DOCUMENT} characters.")
            lines.append(line)
        return Document.of("".join(lines), args.syntax or syntax_of(Path(name or "")))
