"""The FILE and -o OUT of a command."""

import codecs
import io
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from queue import Queue
from typing import IO, Any

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import BYTE_ORDER_MARK, decode_lines, open_bytes
from fairseq_gec.text.output import check_writable, writing
from fairseq_gec.text.progress import progress

_ITEM_CHARACTERS = 150  # a longer item counts as several
_LINES_AHEAD = 64


class Input:
    def __init__(self, name: str, source: IO[bytes], encoding: str, is_live: bool) -> None:
        """The lines of a live source, such as a pipe, may be long in coming."""
        self.name, self.is_terminal = name, source.isatty()
        self.characters = 0  # read so far
        self.byte_order_mark = ""  # known after the first line
        lines = decode_lines(source, name, encoding, "name its encoding with --encoding")
        self._arrivals = _Arrivals(lines) if is_live else None
        self.lines = self._counted(iter(self._arrivals or lines))  # with their ends

    def _counted(self, lines: Iterator[str]) -> Iterator[str]:
        first = next(lines, "")
        self.byte_order_mark = BYTE_ORDER_MARK * first.startswith(BYTE_ORDER_MARK)
        for line in chain(filter(None, [first.removeprefix(BYTE_ORDER_MARK)]), lines):
            self.characters += len(line)
            yield line

    def batches[Item](
        self, items: Iterable[Item], size: int, is_whole: Callable[[Item], bool] = lambda _: True
    ) -> Iterator[list[Item]]:
        """Of items that are read from the lines. A batch ends rather than wait long for more.

        Where it can, it ends on an item that `is_whole`.
        """
        batch: list[Item] = []
        start = self.characters
        for item in items:
            batch.append(item)
            fill = max(len(batch), (self.characters - start) / _ITEM_CHARACTERS) / size
            is_full = fill >= 2 or (fill >= 1 and is_whole(item))
            if is_full or (self._arrivals and self._arrivals.pauses(is_whole(item))):
                yield batch
                batch, start = [], self.characters
        if batch:
            yield batch

    def progress(self, unit: str, output: IO[bytes]) -> Any:
        is_quiet = self.is_terminal or output.isatty() or not sys.stderr.isatty()
        return progress(None, unit, None, disable=is_quiet, delay=2)


class _Arrivals:
    """Reads ahead in a thread, which is the one portable way to know if a line is waiting."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._queue: Queue[str | Exception | None] = Queue(_LINES_AHEAD)
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()

    def _read(self, lines: Iterator[str]) -> None:
        try:
            for line in lines:
                self._queue.put(line)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)

    def __iter__(self) -> Iterator[str]:
        while (line := self._queue.get()) is not None:
            if isinstance(line, Exception):
                raise line
            yield line

    def pauses(self, is_whole: bool) -> bool:
        """The rest of an unfinished sentence is worth a longer wait."""
        queue = self._queue
        with queue.not_empty:
            return not (queue.queue or queue.not_empty.wait(0.002 if is_whole else 0.1))


@contextmanager
def open_input(name: str | None, encoding: str) -> Iterator[Input]:
    try:
        "".encode(encoding)  # which also refuses a codec that is not for text
    except (LookupError, ValueError) as error:
        raise InputError(f"Unknown --encoding {encoding}.") from error
    with open_bytes(Path(name)) if name else nullcontext(sys.stdin.buffer) as source:
        status = _status(source)
        is_live = status is not None and not stat.S_ISREG(status.st_mode)
        if status and not is_live and status.st_size and _is_standard_output(status):
            raise InputError(f"{name or 'Standard input'} is also the output: give -o.")
        if is_live and isinstance(source, io.BufferedReader):
            # Closing a buffer waits for the thread that reads it, also when Python exits.
            source = io.FileIO(os.dup(source.fileno()))
        yield Input(name or "Standard input", source, encoding, is_live)


def _status(stream: IO[Any]) -> os.stat_result | None:
    with suppress(OSError, ValueError):  # it is in memory
        return os.fstat(stream.fileno())
    return None


def _is_standard_output(status: os.stat_result) -> bool:
    output = _status(sys.stdout)
    return output is not None and os.path.samestat(status, output)


def open_output(
    name: str | None, inputs: Iterable[str | None] = ()
) -> AbstractContextManager[IO[bytes]]:
    """A file appears only if the block succeeds, and never in the place of one of `inputs`."""
    if name is None:
        return nullcontext(sys.stdout.buffer)
    check_writable(Path(name), filter(None, inputs))
    return writing(Path(name))


def write_all(output: IO[bytes], texts: Iterable[str], encoding: str = "utf-8") -> None:
    """A program may be waiting for each. Flushing an archive would spoil its compression."""
    encoder = codecs.getincrementalencoder(encoding)()
    is_awaited = not output.seekable() or output is sys.stdout.buffer
    for text in texts:
        output.write(encoder.encode(text))
        if is_awaited:
            output.flush()
