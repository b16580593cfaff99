"""`fairseq-gec correct`."""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from fairseq_gec.cli.documents import naming, read_dictionaries, report_skipped
from fairseq_gec.cli.formats import FORMATS, PAGE_START, Line, m2
from fairseq_gec.cli.streams import Input, open_input, open_output, write_all
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.correction.threads import tune_interpreter
from fairseq_gec.documents.syntaxes import STREAMED, check_size, is_word_file, syntax_of
from fairseq_gec.errors import InputError
from fairseq_gec.models.settings import MAX_BEAM
from fairseq_gec.text.files import open_bytes
from fairseq_gec.text.output import check_writable
from fairseq_gec.text.sentences import ends_sentence

_PART_LINES = 10_000  # the cores wait for each other at the end of a part


class _Unchanged(Exception):
    """Leaves a file that needs no edit untouched."""


def main(args: argparse.Namespace) -> None:
    _check(args)
    if any(is_word_file(name) for name in args.files):
        from fairseq_gec.cli.word import correct_word_files

        correct_word_files(args)
        return
    dictionary = read_dictionaries(args.dictionary)
    corrector = Corrector.load(args.model or ["uk"], args.overrides, dictionary, args.ignore)
    tune_interpreter()
    if args.in_place:
        for name in args.files:
            with suppress(_Unchanged):
                _correct_in_place(corrector, name, args)
        return
    with open_output(args.output) as output:
        write_all(output, [PAGE_START] * (args.format == "html"))
        for name in args.files or [None]:
            _correct(corrector, name, output, args)


def _check(args: argparse.Namespace) -> None:
    if not 0 <= args.nbest <= MAX_BEAM:
        raise InputError(f"--nbest must be from 1 to {MAX_BEAM}.")
    if args.nbest and args.format not in ("text", "jsonl"):
        raise InputError("--nbest needs --format text or jsonl.")
    if (args.nbest or args.tokenized) and args.syntax not in (None, "lines"):
        raise InputError("--nbest and --tokenized read each line alone: leave out --syntax.")
    if args.nbest and (args.dictionary or args.ignore):
        raise InputError(
            "--nbest lists the model's own hypotheses: leave out --dictionary, --ignore."
        )
    is_document = args.format == "text" and not args.nbest
    if args.in_place and (args.output or not is_document or not args.files or None in args.files):
        raise InputError("--in-place needs files, and takes no -o, --format or --nbest.")
    for name in filter(None, args.files):
        if not Path(name).is_fifo():
            open_bytes(Path(name)).close()
        if args.in_place:
            if not Path(name).is_file():
                raise InputError(f"--in-place needs ordinary files, and {name} is not one.")
            check_writable(Path(name))
    if args.output:
        may_replace = is_document and len(args.files) == 1
        check_writable(Path(args.output), [] if may_replace else filter(None, args.files))


def _correct_in_place(corrector: Corrector, name: str, args: argparse.Namespace) -> None:
    before = Path(name).stat()
    with open_output(name) as output:
        if not _correct(corrector, name, output, args):
            raise _Unchanged
        after = Path(name).stat()
        if not os.path.samestat(before, after) or before.st_mtime_ns != after.st_mtime_ns:
            raise InputError(f"{name} was changed meanwhile, so it is left as it is.")


def _correct(
    corrector: Corrector, name: str | None, output: IO[bytes], args: argparse.Namespace
) -> int:
    """Returns the number of edits."""
    syntax = "lines" if args.nbest or args.tokenized else args.syntax or syntax_of(Path(name or ""))
    # A page names its own encoding, and a file that is corrected in place should keep its own.
    keeps_encoding = args.format == "text" and (args.in_place or syntax == "html")
    encoding = args.encoding if keeps_encoding else "utf-8"
    is_filter = name is None and args.output is None and syntax in STREAMED
    is_exact = args.format == "text" and not (args.nbest or is_filter)
    is_exact &= args.in_place or len(args.files) < 2
    edits, sentences = 0, Counter[str]()

    def lines(source: Input) -> Iterator[Line]:
        nonlocal edits
        parts = _parts(source, syntax)
        corrected = corrector.correct_lines(parts, syntax, args.tokenized, args.nbest, encoding)
        with source.progress("lines", output) as bar:
            for correction, ending in corrected:
                edits += len(correction.edits)
                sentences.update(correction.languages)
                bar.update()
                yield Line(correction, ending if is_exact else ending or "\n", label)

    def texts(source: Input) -> Iterator[str]:
        annotate = partial(corrector.annotated, tokenized=args.tokenized)
        formatted = FORMATS.get(args.format, partial(m2, annotate=annotate))(lines(source))
        first = next(formatted, "")
        yield source.byte_order_mark * is_exact + first
        yield from formatted

    label = name if len(args.files) > 1 else None
    with open_input(name, args.encoding) as source, naming(source.name):
        write_all(output, texts(source), encoding)
    report_skipped(source.name, sentences, [corrector.language.code])
    return edits


def _parts(source: Input, syntax: str) -> Iterator[str]:
    if syntax in STREAMED:
        batches = source.batches(
            source.lines, _PART_LINES, lambda line: line.isspace() or ends_sentence(line)
        )
        yield from map("".join, batches)
        return
    lines = []
    for line in source.lines:
        check_size(source.characters, syntax)
        lines.append(line)
    document = "".join(lines)
    del lines
    yield document
