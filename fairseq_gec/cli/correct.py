"""`fairseq-gec correct`."""

import argparse
import codecs
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from fairseq_gec.cli.formats import FORMATS, Line
from fairseq_gec.decoding.settings import MAX_BEAM, correct_config
from fairseq_gec.errors import InputError
from fairseq_gec.recipes.progress import progress
from fairseq_gec.text.files import decode_lines, open_bytes, replacing

if TYPE_CHECKING:
    from fairseq_gec.decoding.corrector import Corrector

_BATCH_LINES = 1000


def main(args: argparse.Namespace) -> None:
    _check(args)
    with ExitStack() as files:
        source = files.enter_context(open_bytes(Path(args.file))) if args.file else sys.stdin.buffer
        output = _open_output(args.output, files)
        from fairseq_gec.decoding.corrector import Corrector  # slow, so files are checked first

        corrector = Corrector.load(args.model or ["uk"], args.overrides)
        for text in FORMATS[args.format](_correct_lines(corrector, source, args)):
            output.write(text.encode())
            output.flush()


def _check(args: argparse.Namespace) -> None:
    if not 0 <= args.nbest <= MAX_BEAM:
        raise InputError(f"--nbest must be from 1 to {MAX_BEAM}.")
    if args.nbest and args.format not in ("text", "jsonl"):
        raise InputError("--nbest needs --format text or jsonl.")
    try:
        codecs.lookup(args.encoding)
    except LookupError as error:
        raise InputError(f"Unknown --encoding {args.encoding}.") from error
    correct_config({}, args.overrides)


def _open_output(name: str | None, files: ExitStack) -> IO[bytes]:
    if name is None:
        return sys.stdout.buffer
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    is_device = path.exists() and not path.is_file()
    scratch = path if is_device else files.enter_context(replacing(path.resolve()))
    return files.enter_context(scratch.open("wb"))


def _correct_lines(
    corrector: "Corrector", source: IO[bytes], args: argparse.Namespace
) -> Iterator[Line]:
    is_typed = source.isatty()
    name = args.file or "Standard input"
    lines = decode_lines(source, name, args.encoding, "name its encoding with --encoding")
    is_quiet = is_typed or not sys.stderr.isatty() or (sys.stdout.isatty() and not args.output)
    with progress(None, "lines", None, disable=is_quiet, delay=2) as bar:
        while batch := list(islice(lines, 1 if is_typed else _BATCH_LINES)):
            texts = [line.rstrip("\r\n") for line in batch]
            corrections = corrector.correct(texts, args.tokenized, args.nbest)
            for line, correction in zip(batch, corrections, strict=True):
                yield Line(correction, line[len(correction.source) :] or "\n")
            bar.update(len(batch))
