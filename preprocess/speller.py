"""Aspell's suggestions, from a child process: some ordinary words make Aspell abort."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from fairseq_gec.errors import InputError, import_extra


def open_speller(dictionary: str | None, mode: str) -> Any:
    aspell = import_extra("aspell", "aspell")
    if dictionary is None:
        raise InputError("Spell noise needs language.aspell, the name of an Aspell dictionary.")
    try:
        return aspell.Speller(("lang", dictionary), ("encoding", "utf-8"), ("sug-mode", mode))
    except (aspell.AspellSpellerError, aspell.AspellConfigError) as error:
        raise InputError(
            f"Aspell cannot start ({str(error).rstrip('.')}); "
            f"on Debian its dictionary comes with: apt install aspell-{dictionary}"
        ) from error


def suggest(words: Sequence[str], dictionary: str | None, mode: str) -> list[list[str]]:
    """The suggestions for each word. A word on which Aspell aborts gets none."""
    open_speller(dictionary, mode)
    found: list[list[str]] = []
    while len(found) < len(words):
        child = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", __name__, str(dictionary), mode],
            input="\n".join(words[len(found) :]),
            capture_output=True,
            encoding="utf-8",
        )
        if child.returncode > 0:
            raise InputError(f"Aspell failed: {child.stderr.splitlines()[-1]}.")
        found += [line.split("\t") if line else [] for line in child.stdout.splitlines()]
        if child.returncode and len(found) < len(words):
            found.append([])
    return found


if __name__ == "__main__":
    speller = open_speller(*sys.argv[1:])
    for word in sys.stdin.read().splitlines():
        print("\t".join(speller.suggest(word)), flush=True)
