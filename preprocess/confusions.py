"""Confusion sets from Aspell: for each word, the words that a writer might put in its place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.speller import suggest
from fairseq_gec.text.files import read_lines, write_lines

Confusions = dict[str, list[str]]
_HEADER = "# fairseq-gec confusion sets, version 1"
_LONGEST_WORD = 30  # Aspell's time grows steeply with the length of a word


def frequent_words(sentences: Iterable[str], language: Language, count: int) -> list[str]:
    """Lower-case words of the language; Aspell's suggestions for any others are junk."""
    frequencies: Counter[str] = Counter()
    for sentence in sentences:
        frequencies.update(sentence.lower().split())
    words = (word for word, _ in frequencies.most_common())
    return [w for w in words if len(w) <= _LONGEST_WORD and language.is_own_word(w)][:count]


def ask_aspell(words: Sequence[str], language: Language, mode: str, size: int) -> Confusions:
    confusions = {}
    for word, suggestions in zip(words, suggest(words, language.aspell, mode), strict=True):
        distinct = dict.fromkeys(map(str.lower, suggestions))
        confusions[word] = [suggestion for suggestion in distinct if suggestion != word][:size]
    return confusions


def write_confusions(path: Path, confusions: Confusions) -> None:
    write_lines(path, [_HEADER, *("\t".join([word, *rest]) for word, rest in confusions.items())])


def read_confusions(path: Path) -> Confusions:
    header, *lines = read_lines(path)
    if header != _HEADER:
        raise InputError(f"{path} does not start with '{_HEADER}'.")
    return {word: rest for word, *rest in (line.split("\t") for line in lines)}
