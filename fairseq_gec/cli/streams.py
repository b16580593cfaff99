"""The FILE and -o OUT of a command."""

import argparse
import codecs
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from fairseq_gec.errors import InputError
from fairseq_gec.recipes.progress import progress
from fairseq_gec.text.files import decode_lines, open_bytes, replacing


class Streams(NamedTuple):
    name: str
    source: IO[bytes]
    lines: Iterator[str]  # with their ends
    output: IO[bytes]

    def write(self, text: str) -> None:
        self.output.write(text.encode())
        self.output.flush()

    def progress(self, unit: str) -> Any:
        is_quiet = self.source.isatty() or self.output.isatty() or not sys.stderr.isatty()
        return progress(None, unit, None, disable=is_quiet, delay=2)


@contextmanager
def open_streams(args: argparse.Namespace) -> Iterator[Streams]:
    """OUT appears only if the block succeeds."""
    try:
        codecs.lookup(args.encoding)
    except LookupError as error:
        raise InputError(f"Unknown --encoding {args.encoding}.") from error
    with ExitStack() as files:
        source = files.enter_context(open_bytes(Path(args.file))) if args.file else sys.stdin.buffer
        name = args.file or "Standard input"
        lines = decode_lines(source, name, args.encoding, "name its encoding with --encoding")
        yield Streams(name, source, lines, _open_output(args.output, files))


def _open_output(name: str | None, files: ExitStack) -> IO[bytes]:
    if name is None:
        return sys.stdout.buffer
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    is_device = path.exists() and not path.is_file()
    scratch = path if is_device else files.enter_context(replacing(path.resolve()))
    return files.enter_context(scratch.open("wb"))
