"""Writing files, so that each is whole or as it was, however the command ends."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import ARCHIVES

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


def check_writable(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """For a file that a user names. Refuses what replacing it would lose."""
    target = Path(os.path.realpath(path))
    try:
        status = path.stat()
    except FileNotFoundError:
        status = None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if _is_stream(path):
        return
    if path.is_dir() or not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    if any(str(target) == os.path.realpath(each) for each in inputs):
        raise InputError(f"Writing {path} would overwrite an input.")
    if status and not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is read-only.")
    if status and status.st_nlink > 1:
        raise InputError(f"Cannot write {path}: its other hard links would keep the old text.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write {path} safely: its folder is read-only.")


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or a file that the shell has opened."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or bool(_DESCRIPTOR.fullmatch(str(path)))


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Every output file goes through this. It is compressed if its name says so."""
    with ExitStack() as stack:
        file: IO[bytes]
        if _is_stream(path):
            file = stack.enter_context(path.open("ab"))
        else:
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if archive := ARCHIVES.get(path.suffix.lower()):
            file = stack.enter_context(archive(file, "wb"))
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file with the mode and owner of `path`, whose place it takes on success."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{secrets.token_hex(6)}.tmp")
    old = target.stat() if target.exists() else None
    scratch.touch(0o600 if old else 0o666, exist_ok=False)
    try:
        if old:
            _copy_owner(old, scratch, path)
        yield scratch
        with scratch.open("ab") as file:
            os.fsync(file.fileno())
        if old:
            shutil.copystat(target, scratch)  # with access lists, where the system has them
            os.utime(scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _copy_owner(old: os.stat_result, scratch: Path, path: Path) -> None:
    new = scratch.stat()
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(scratch, old.st_uid, old.st_gid)
        except PermissionError as error:
            raise InputError(f"Cannot write {path} without changing its owner.") from error


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
