"""Reading lines as people save them, and writing files that are whole or absent."""

import gzip
import io
import lzma
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import yaml

from fairseq_gec.errors import InputError

MAX_LINE = 5_000_000  # characters: more than a long novel
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_OPENING_LINES = 10  # a NUL in these betrays UTF-16; further on, it is a stray, as web text has


def decode_lines(
    stream: IO[bytes], name: str, encoding: str = "utf-8", advice: str = "save it as UTF-8"
) -> Iterator[str]:
    """Lines with their ends as they are, and without a byte-order mark."""
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"{name}, line {number} is longer than {MAX_LINE} characters.")
            if _UNDECODED.search(line) or (number <= _OPENING_LINES and "\0" in line):
                raise InputError(f"{name}, line {number} is not {encoding} text: {advice}.")
            yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError as error:
        raise InputError(f"{name}, line {number + 1} is not {encoding} text: {advice}.") from error
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged archive: {error}.") from error


def has_suffix(path: Path, suffix: str) -> bool:
    """In any letter case, and also before .gz or .xz."""
    return suffix in (each.lower() for each in path.suffixes[-2:])


def open_bytes(path: Path) -> IO[bytes]:
    """Open a plain, .gz or .xz file."""
    opener = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix.lower(), open)
    try:
        return opener(path, "rb")  # type: ignore[operator]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        for line in decode_lines(stream, str(path)):
            yield line.rstrip("\r\n")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load("\n".join(read_lines(path)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line} is not YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {str(error).splitlines()[0]}.") from error
    if not isinstance(values, dict):
        raise InputError(f"{path} does not hold keys and values.")
    return values


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield scratch
        if path.is_file() and not scratch.is_symlink():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
