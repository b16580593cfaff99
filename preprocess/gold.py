"""Gold data: the user's M2, TSV or parallel files, and the slice that is held out."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fairseq_gec.errors import InputError
from fairseq_gec.preprocess.tsv import read_tsv
from fairseq_gec.text.files import read_lines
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

    def __post_init__(self) -> None:
        if (self.source is None) != (self.target is None) or (self.path and self.source):
            raise InputError("Give either gold.path, or both gold.source and gold.target.")
        if self.ua_gec not in ("gec-only", "gec-fluency"):
            raise InputError("gold.ua_gec must be gec-only or gec-fluency.")
        if not 0 <= self.held_out < 1:
            raise InputError("gold.held_out must be a share, at least 0 and below 1.")

    def files(self) -> list[Path]:
        return [Path(name) for name in (self.path, self.source, self.target) if name]


class GoldSentence(NamedTuple):
    """Tokenised. The sentences of one document are never split between training and held-out."""

    document: str
    source: str
    references: list[str]


def read_gold_files(config: GoldConfig, tokenizer: Tokenizer) -> list[GoldSentence]:
    if config.path and ".m2" in Path(config.path.lower()).suffixes:
        return [
            GoldSentence(source, source, [" ".join(words) for words in sentence.references()])
            for sentence in read_m2(Path(config.path))
            if (source := " ".join(sentence.words))
        ]
    files = config.files()
    pairs = list(read_tsv(*files) if config.path else _read_parallel(*files))
    if not pairs:
        raise InputError(f"{files[0]} holds no sentences.")
    texts = [text for pair in pairs for text in pair]
    if not config.tokenized:
        texts = [
            " ".join(token.text for sentence in sentences for token in sentence)
            for sentences in tokenizer.sentences(texts)
        ]
    texts = [" ".join(text.split()) for text in texts]
    return [GoldSentence(s, s, [t]) for s, t in zip(texts[::2], texts[1::2], strict=True)]


def _read_parallel(source_path: Path, target_path: Path) -> Iterator[tuple[str, str]]:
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
    sentences: Sequence[GoldSentence], share: float
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """Split into training and held-out sentences, by a hash of their documents' names."""
    documents = {sentence.document for sentence in sentences}
    count = max(1, round(share * len(documents))) if share else 0
    if count >= len(documents):
        raise InputError("The gold data is too small to hold a slice out of it.")
    held = set(sorted(documents, key=lambda name: hashlib.sha256(name.encode()).digest())[:count])
    return (
        [sentence for sentence in sentences if sentence.document not in held],
        [sentence for sentence in sentences if sentence.document in held],
    )
