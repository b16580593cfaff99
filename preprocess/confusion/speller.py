"""Aspell's suggestions, from a child process: some ordinary words make Aspell abort."""

import subprocess
import sys
import weakref
from collections import Counter
from collections.abc import Iterable
from typing import Any

from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, Row

_LONGEST_WORD = 30  # Aspell's time grows steeply with the length of a word


def open_speller(dictionary: str | None, mode: str) -> Any:
    aspell = import_extra("aspell", "aspell")
    if dictionary is None:
        raise InputError("Aspell needs language.aspell, the name of one of its dictionaries.")
    try:
        return aspell.Speller(("lang", dictionary), ("encoding", "utf-8"), ("sug-mode", mode))
    except (aspell.AspellSpellerError, aspell.AspellConfigError) as error:
        raise InputError(
            f"Aspell cannot start ({str(error).rstrip('.')}); "
            f"on Debian its dictionary comes with: apt install aspell-{dictionary}"
        ) from error


class Aspell:
    def __init__(self, language: Language, mode: str) -> None:
        self.knows = open_speller(language.aspell, mode).check
        self._language = language
        self._command = [sys.executable, "-X", "utf8", "-m", __name__, str(language.aspell), mode]
        self._child: Any = None

    def can_judge(self, word: str) -> bool:
        """Its suggestions for foreign words, numbers and signs are junk."""
        return len(word) <= _LONGEST_WORD and self._language.is_own_word(word)

    def suggest(self, word: str) -> list[str]:
        """Best first. A word on which Aspell aborts gets none."""
        if not self.can_judge(word):
            return []
        if self._child is None:
            pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            self._child = subprocess.Popen(self._command, encoding="utf-8", **pipes)
            self._end_child = weakref.finalize(self, self._child.communicate)
        print(word, file=self._child.stdin, flush=True)
        if line := self._child.stdout.readline():
            return [suggestion for suggestion in line[:-1].split("\t") if suggestion]
        _, complaint = self._end_child() or ("", "")
        if self._child.returncode > 0:
            raise InputError(f"Aspell failed: {complaint.splitlines()[-1]}.")
        self._child = None
        return []


class AspellSets(ConfusionSets):
    """Confusion sets that ask Aspell when a word is first needed."""

    def __init__(self, language: Language, mode: str, size: int) -> None:
        super().__init__()
        self._aspell, self._size = Aspell(language, mode), size

    def counts(self, right: str) -> Counter[str]:
        distinct = dict.fromkeys(map(str.lower, self._aspell.suggest(right)))
        return Counter([wrong for wrong in distinct if wrong != right][: self._size])

    def __call__(self, words: Iterable[str]) -> list[Row]:
        return [(word, wrong, 1) for word in words for wrong in self.counts(word)]


if __name__ == "__main__":
    speller = open_speller(*sys.argv[1:])
    for asked in sys.stdin:
        print("\t".join(speller.suggest(asked[:-1])), flush=True)
