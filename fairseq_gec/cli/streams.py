"""The FILE and -o OUT of a command."""

import argparse
import codecs
import select
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

from fairseq_gec.errors import InputError
from fairseq_gec.recipes.progress import progress
from fairseq_gec.text.files import decode_lines, open_bytes, replacing

Item = TypeVar("Item")
_BATCH_ITEMS, _BATCH_CHARACTERS = 2000, 300_000


class Streams:
    def __init__(self, name: str, source: IO[bytes], encoding: str, output: IO[bytes]) -> None:
        self.name, self.source, self.output = name, source, output
        self.characters = 0  # read so far
        self.lines = self._read(encoding)  # with their ends

    def _read(self, encoding: str) -> Iterator[str]:
        for line in decode_lines(
            self.source, self.name, encoding, "name its encoding with --encoding"
        ):
            self.characters += len(line)
            yield line

    def write(self, text: str) -> None:
        self.output.write(text.encode())
        self.output.flush()

    def batches(self, items: Iterable[Item]) -> Iterator[list[Item]]:
        """Of items that are read from the lines. A batch ends rather than wait for more."""
        batch: list[Item] = []
        start = self.characters
        for item in items:
            batch.append(item)
            is_full = len(batch) == _BATCH_ITEMS or self.characters - start > _BATCH_CHARACTERS
            if is_full or not self._has_more():
                yield batch
                batch, start = [], self.characters
        if batch:
            yield batch

    def _has_more(self) -> bool:
        try:
            return bool(select.select([self.source], [], [], 0)[0])
        except (OSError, ValueError):  # it is in memory
            return True

    def progress(self, unit: str) -> Any:
        is_quiet = self.source.isatty() or self.output.isatty() or not sys.stderr.isatty()
        return progress(None, unit, None, disable=is_quiet, delay=2)


@contextmanager
def open_streams(args: argparse.Namespace, in_place: bool = False) -> Iterator[Streams]:
    """OUT appears only if the block succeeds. It may be FILE only `in_place`."""
    if args.output:
        check_writable(Path(args.output), [args.file] if args.file and not in_place else [])
    try:
        codecs.lookup(args.encoding)
    except LookupError as error:
        raise InputError(f"Unknown --encoding {args.encoding}.") from error
    with ExitStack() as files:
        source = files.enter_context(open_bytes(Path(args.file))) if args.file else sys.stdin.buffer
        output = _open_output(args.output, files)
        yield Streams(args.file or "Standard input", source, args.encoding, output)


def check_writable(path: Path, inputs: Iterable[str] = ()) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    if any(path.resolve() == Path(name).resolve() for name in inputs):
        raise InputError(f"Writing {path} would overwrite an input.")


def _open_output(name: str | None, files: ExitStack) -> IO[bytes]:
    if name is None:
        return sys.stdout.buffer
    path = Path(name)
    is_device = path.exists() and not path.is_file()
    scratch = path if is_device else files.enter_context(replacing(path.resolve()))
    return files.enter_context(scratch.open("wb"))
