"""Gold data: the user's M2, TSV or parallel files, and the slice that is held out."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.gold import ua_gec
from fairseq_gec.preprocess.gold.tsv import read_tsv
from fairseq_gec.preprocess.pairs import GoldSentence, Pair
from fairseq_gec.text.exercise_files import read_exercises
from fairseq_gec.text.exercises import as_pairs
from fairseq_gec.text.files import read_lines, suffix_of
from fairseq_gec.text.m2 import read_m2
from fairseq_gec.text.tokenizers import Tokenizer


@dataclass
class GoldConfig:
    ua_gec: str
    path: str | None
    source: str | None
    target: str | None
    tokenized: bool
    sentences: int | None
    held_out: float
    more: list[str] = field(default_factory=list)
    spelling: list[str] = field(default_factory=list)
    most_held_out: int | None = None

    def __post_init__(self) -> None:
        if (self.source is None) != (self.target is None) or (self.path and self.source):
            raise InputError("Give either gold.path, or both gold.source and gold.target.")
        if self.ua_gec not in ("gec-only", "gec-fluency"):
            raise InputError("gold.ua_gec must be gec-only or gec-fluency.")
        if not 0 <= self.held_out < 1:
            raise InputError("gold.held_out must be a share, at least 0 and below 1.")

    def files(self) -> list[Path]:
        return [Path(name) for name in (self.path, self.source, self.target) if name]


def read_gold(config: GoldConfig, language: Language, tokenizer: Tokenizer) -> list[GoldSentence]:
    """The user's files, or else UA-GEC for Ukrainian and nothing for other languages."""
    if config.path:
        sentences = _read_file(Path(config.path), config.tokenized, tokenizer)
    elif files := config.files():
        sentences = _checked(files[0], _read_parallel(*files), config.tokenized, tokenizer)
    else:
        is_wanted = language.code == "uk" and config.sentences != 0
        sentences = ua_gec.read_train(config.ua_gec) if is_wanted else []
    return sentences[: config.sentences]


def read_more_gold(
    names: Sequence[str], tokenized: bool, tokenizer: Tokenizer
) -> list[GoldSentence]:
    files = (_read_file(Path(name), tokenized, tokenizer) for name in names)
    return [sentence for sentences in files for sentence in sentences]


def _read_file(path: Path, tokenized: bool, tokenizer: Tokenizer) -> list[GoldSentence]:
    if suffix_of(path) in (".conll", ".jsonl"):
        return _checked(path, as_pairs(read_exercises(path)), False, tokenizer)
    if suffix_of(path) != ".m2":
        return _checked(path, read_tsv(path), tokenized, tokenizer)
    return [
        GoldSentence(source, source, [" ".join(words) for words in sentence.references()])
        for sentence in read_m2(path)
        if (source := " ".join(sentence.words))
    ]


def _checked(
    path: Path, pairs: Iterable[Pair], is_tokenized: bool, tokenizer: Tokenizer
) -> list[GoldSentence]:
    if sentences := tokenized_gold(pairs, None if is_tokenized else tokenizer):
        return sentences
    raise InputError(f"{path} holds no sentences.")


def tokenized_gold(pairs: Iterable[Pair], tokenizer: Tokenizer | None) -> list[GoldSentence]:
    texts = [" ".join(text.split()) for pair in pairs for text in pair]
    if tokenizer:
        texts = list(map(" ".join, tokenizer.spaced(texts)))
    return [GoldSentence(s, s, [t]) for s, t in zip(texts[::2], texts[1::2], strict=True)]


def _read_parallel(source_path: Path, target_path: Path) -> Iterator[Pair]:
    sources, targets = list(read_lines(source_path)), list(read_lines(target_path))
    for lines in (sources, targets):
        while lines and not lines[-1].strip():
            lines.pop()
    if len(sources) != len(targets):
        raise InputError(
            f"{source_path} has {len(sources)} lines, but {target_path} has {len(targets)}."
        )
    for number, (source, target) in enumerate(zip(sources, targets, strict=True), 1):
        if source.strip():
            yield source, target
        elif target.strip():
            raise InputError(f"Line {number} is empty in {source_path}, but not in {target_path}.")


def hold_out(
    sentences: Sequence[GoldSentence], share: float, most: int | None = None
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """Split into training and held-out sentences, by a hash of their documents' names."""
    documents = {sentence.document for sentence in sentences}
    count = max(1, min(round(share * len(documents)), most or len(documents))) if share else 0
    if count >= len(documents):
        raise InputError("The gold data is too small to hold a slice out of it.")
    held = set(sorted(documents, key=lambda name: hashlib.sha256(name.encode()).digest())[:count])
    return (
        [sentence for sentence in sentences if sentence.document not in held],
        [sentence for sentence in sentences if sentence.document in held],
    )
