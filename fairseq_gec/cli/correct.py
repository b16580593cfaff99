"""`fairseq-gec correct`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fairseq_gec.cli.formats import FORMATS, Line
from fairseq_gec.cli.streams import Streams, open_streams
from fairseq_gec.decoding.settings import MAX_BEAM, correct_config
from fairseq_gec.errors import InputError

if TYPE_CHECKING:
    from fairseq_gec.decoding.corrector import Corrector


def main(args: argparse.Namespace) -> None:
    _check(args)
    with open_streams(args, in_place=args.format == "text" and not args.nbest) as streams:
        from fairseq_gec.decoding.corrector import Corrector  # slow, so files are checked first

        corrector = Corrector.load(args.model or ["uk"], args.overrides)
        for text in FORMATS[args.format](_correct_lines(corrector, streams, args)):
            streams.write(text)


def _check(args: argparse.Namespace) -> None:
    if not 0 <= args.nbest <= MAX_BEAM:
        raise InputError(f"--nbest must be from 1 to {MAX_BEAM}.")
    if args.nbest and args.format not in ("text", "jsonl"):
        raise InputError("--nbest needs --format text or jsonl.")
    correct_config({}, args.overrides)


def _correct_lines(
    corrector: "Corrector", streams: Streams, args: argparse.Namespace
) -> Iterator[Line]:
    with streams.progress("lines") as bar:
        for batch in streams.batches(streams.lines):
            texts = [line.rstrip("\r\n") for line in batch]
            corrections = corrector.correct(texts, args.tokenized, args.nbest)
            for line, correction in zip(batch, corrections, strict=True):
                yield Line(correction, line[len(correction.source) :] or "\n")
            bar.update(len(batch))
