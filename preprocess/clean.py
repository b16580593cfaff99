"""Monolingual text to clean, tokenised, distinct sentences, as a stream."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path

import regex

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.repeats import Seen, fingerprint
from fairseq_gec.preprocess.workers import batched, map_in_order
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokenizers import TokenizerConfig, build_tokenizer
from fairseq_gec.text.tokens import CACHED_WORDS, plain

_BATCH_LINES = 5000
_CONTROLS = regex.compile(r"\p{Cc}+")
_OWN_WORD_SHARE = 0.7
_SIGN, _OWN, _FOREIGN, _MIXED = range(4)
_Sentence = tuple[int, str, int]  # its fingerprint, its tokens, and how often it counts


@dataclass
class TextConfig:
    path: str | None
    weights: dict[str, float]
    sentences: int | None
    min_tokens: int
    max_tokens: int
    exclude: list[str] = field(default_factory=list)
    more: list[str] = field(default_factory=list)

    def files(self) -> list[Path]:
        return [*map(Path, self.more), *self._in_path()]

    def _in_path(self) -> list[Path]:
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
    config: TextConfig,
    language: Language,
    tokenizer: TokenizerConfig,
    excluded: Iterable[str],
    cores: int | None = 1,
) -> Iterator[str]:
    """Each sentence once, or as often as its file's weight says. `excluded` ones never."""
    if not config.files():
        return
    seen, count = Seen(), 0
    split = build_tokenizer(TokenizerConfig(), language.code, language.abbreviations).spaced
    for batch in batched(excluded, _BATCH_LINES):
        parts = [sentence for sentences in split(batch) for sentence in sentences]
        seen.add([fingerprint(text.split()) for text in (*batch, *parts)])
    jobs = (
        (lines, config.weight(path))
        for path in config.files()
        for lines in batched(read_lines(path), _BATCH_LINES)
    )
    cores = 1 if tokenizer.name == "stanza" else cores  # it takes all cores, or the GPU, itself
    for sentences in map_in_order(partial(_Cleaner, config, language, tokenizer), jobs, cores):
        for _, sentence, copies in compress(sentences, seen.add([each[0] for each in sentences])):
            yield from [sentence] * copies
            count += 1
            if count == config.sentences:
                return
    if not count:
        raise InputError(f"{config.path} holds no usable sentence in {language.code!r}.")


class _Cleaner:
    def __init__(self, config: TextConfig, language: Language, tokenizer: TokenizerConfig) -> None:
        self._config, self._language = config, language
        self._tokenizer = build_tokenizer(tokenizer, language.code, language.abbreviations)
        self._plain = lru_cache(CACHED_WORDS)(lambda text: _CONTROLS.sub(" ", plain(text)))
        self._kind = lru_cache(CACHED_WORDS)(self._kind_of)

    def __call__(self, job: tuple[list[str], float]) -> list[_Sentence]:
        lines, weight = job
        kept = [(line, copies) for line in lines if (copies := _copies(line, weight))]
        texts = [" ".join(map(self._plain, line.split())) for line, _ in kept]
        split = self._tokenizer.spaced(list(map(self._tokenizer.normalize, texts)))
        return [
            (fingerprint(tokens), sentence, copies)
            for (_, copies), sentences in zip(kept, split, strict=True)
            for sentence in sentences
            if self._is_prose(tokens := sentence.split())
        ]

    def _is_prose(self, tokens: list[str]) -> bool:
        if not self._config.min_tokens <= len(tokens) <= self._config.max_tokens:
            return False
        kinds = bytes(map(self._kind, tokens))
        own, foreign = kinds.count(_OWN), kinds.count(_FOREIGN)
        return _MIXED not in kinds and own >= max(1, _OWN_WORD_SHARE * (own + foreign))

    def _kind_of(self, token: str) -> int:
        if not token[0].isalnum():
            return _SIGN
        if self._language.is_own_word(token):
            return _OWN
        # A word that mixes our letters with others is a typo, or of a related language.
        return _MIXED if token.isalpha() and self._language.has_own_letter(token) else _FOREIGN


def _copies(line: str, weight: float) -> int:
    """A line's share of a fractional weight depends on its text alone."""
    return int(weight + zlib.crc32(line.strip().encode()) / 2**32 if weight % 1 else weight)
