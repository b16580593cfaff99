"""Word files at the command line."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from fairseq_gec.cli.documents import naming, read_dictionaries, report_skipped
from fairseq_gec.cli.streams import open_output
from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.checking.findings import Request
from fairseq_gec.correction.checking.marking import marked
from fairseq_gec.documents.syntaxes import is_word_file
from fairseq_gec.documents.word.package import MAX_BYTES
from fairseq_gec.documents.word.reading import WordFile
from fairseq_gec.errors import InputError
from fairseq_gec.text.files import open_bytes
from fairseq_gec.text.progress import say


def read_word_file(name: str) -> WordFile:
    with open_bytes(Path(name)) as source, naming(name):
        return WordFile(source.read(MAX_BYTES + 1))


def correct_word_files(args: argparse.Namespace) -> None:
    if not all(map(is_word_file, args.files)) or (args.files[1:] and not args.in_place):
        raise InputError("Correct Word files apart from others, and several only with --in-place.")
    if args.format != "text" or args.nbest or args.tokenized or args.syntax:
        raise InputError("A Word file gets tracked changes: for another format, use `check`.")
    if args.output and not is_word_file(args.output):
        raise InputError(f"The result is a Word file, and {args.output} is not named as one.")
    if not (args.output or args.in_place) and sys.stdout.isatty():
        raise InputError("The result is a Word file: give -o, or --in-place.")
    checker = Checker.load(
        args.model, args.overrides, read_dictionaries(args.dictionary), args.ignore
    )
    for name in args.files:
        saved, file = Path(name).stat().st_mtime_ns, read_word_file(name)
        with naming(name):
            data, report = marked(
                checker, file, Request(file.document, None, args.explain, checker.preferences)
            )
        if args.in_place and saved != Path(name).stat().st_mtime_ns:
            raise InputError(f"{name} was changed meanwhile, so it is left as it is.")
        if report.findings or not args.in_place:
            with open_output(name if args.in_place else args.output) as output:
                output.write(data)
        say(f"fairseq-gec: {name}: tracked changes: {len(report.findings)}.")
        report_skipped(name, Counter(report.languages), [each.code for each in checker.languages])
