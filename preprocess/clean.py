"""Monolingual text to clean, tokenised, distinct sentences."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

import regex

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokenizers import Tokenizer
from fairseq_gec.text.tokens import plain

_BATCH_LINES = 1000
_NOT_LETTERS = regex.compile(r"\P{L}+")
_CONTROLS = regex.compile(r"[\p{Cc}\s]+")
_OWN_WORD_SHARE = 0.7


@dataclass
class TextConfig:
    path: str | None
    weights: dict[str, float]
    sentences: int | None
    min_tokens: int
    max_tokens: int

    def files(self) -> list[Path]:
        if self.path is None:
            return []
        path = Path(self.path)
        if not path.is_dir():
            return [path]
        names = ("*.txt", "*.gz", "*.xz")
        files = [
            f for f in sorted(path.iterdir()) if any(fnmatch(f.name.lower(), n) for n in names)
        ]
        if not files:
            raise InputError(f"The folder {path} holds no .txt, .gz or .xz file.")
        return files

    def weight(self, path: Path) -> float:
        """That of the first key with which the file's name starts, or 1."""
        return next((w for start, w in self.weights.items() if path.name.startswith(start)), 1.0)


def clean_sentences(
    config: TextConfig, language: Language, tokenizer: Tokenizer, excluded: Iterable[str]
) -> Iterator[str]:
    """Each sentence once, or as often as its file's weight says. `excluded` ones never."""
    seen = {_fingerprint(sentence) for sentence in excluded}
    count = 0
    for path in config.files():
        weight = config.weight(path)
        # A line's share of a fractional weight depends on its text alone.
        lines = (line for line in read_lines(path) if _copies(line, weight))
        while batch := list(islice(lines, _BATCH_LINES)):
            texts = [tokenizer.normalize(_CONTROLS.sub(" ", plain(line))) for line in batch]
            for line, sentences in zip(batch, tokenizer.sentences(texts), strict=True):
                for tokens in sentences:
                    sentence = " ".join(token.text for token in tokens)
                    fingerprint = _fingerprint(sentence)
                    if fingerprint in seen or not _is_prose(sentence.split(), config, language):
                        continue
                    seen.add(fingerprint)
                    yield from [sentence] * _copies(line, weight)
                    count += 1
                    if count == config.sentences:
                        return
    if config.files() and not count:
        raise InputError(f"{config.path} holds no usable sentence in {language.code!r}.")


def _copies(line: str, weight: float) -> int:
    return int(weight + zlib.crc32(line.strip().encode()) / 2**32)


def _fingerprint(sentence: str) -> int:
    return hash(_NOT_LETTERS.sub("", plain(sentence).lower()))


def _is_prose(tokens: list[str], config: TextConfig, language: Language) -> bool:
    if not config.min_tokens <= len(tokens) <= config.max_tokens:
        return False
    words = [token for token in tokens if token[0].isalnum()]
    others = [word for word in words if not language.is_own_word(word)]
    # A word that mixes our letters with others is a typo, or of a related language.
    is_mixed = any(word.isalpha() and language.has_own_letter(word) for word in others)
    return not is_mixed and len(words) - len(others) >= max(1, _OWN_WORD_SHARE * len(words))
