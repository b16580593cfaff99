"""Reading lines as people save them."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import yaml

from fairseq_gec.errors import InputError

MAX_LINE = 5_000_000  # characters: more than a long novel
BYTE_ORDER_MARK = "\ufeff"
ARCHIVES: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_OPENING_LINES = 10  # a NUL in these betrays UTF-16; further on, it is a stray, as web text has


def decode_lines(
    stream: IO[bytes], name: str, encoding: str = "utf-8", advice: str = "save it as UTF-8"
) -> Iterator[str]:
    """Lines as they are, with their ends and any byte-order mark."""
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"{name}, line {number} is longer than {MAX_LINE} characters.")
            if _UNDECODED.search(line) or (number <= _OPENING_LINES and "\0" in line):
                raise InputError(f"{name}, line {number} is not {encoding} text: {advice}.")
            yield line
    except UnicodeError as error:
        raise InputError(f"{name}, line {number + 1} is not {encoding} text: {advice}.") from error
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged archive: {error}.") from error


def suffix_of(path: Path) -> str:
    """In lower case, and from before .gz or .xz."""
    return (Path(path.stem) if path.suffix.lower() in ARCHIVES else path).suffix.lower()


def open_bytes(path: Path) -> IO[bytes]:
    """Open a plain, .gz or .xz file."""
    try:
        return ARCHIVES.get(path.suffix.lower(), open)(path, "rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        for number, line in enumerate(decode_lines(stream, str(path))):
            yield (line if number else line.removeprefix(BYTE_ORDER_MARK)).rstrip("\r\n")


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
