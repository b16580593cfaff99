"""Training shards. fairseq takes one an epoch, so each has noise of its own."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
import yaml

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import LANGUAGE_FILE, Language
from fairseq_gec.preprocess.binarize import SIDES, binarize
from fairseq_gec.preprocess.confusions import read_confusions
from fairseq_gec.preprocess.noise import Materials, Noise
from fairseq_gec.preprocess.pairs import Pair, read_pairs
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.vocabulary import SUBWORDS_FILE, Vocabulary

Item = TypeVar("Item")


@dataclass
class CorpusConfig:
    """`text`, `noised_gold` and `gold` are passes over each, summed over all the shards."""

    shards: int
    text: float
    noised_gold: float
    gold: float
    max_pieces: int
    seed: int

    def __post_init__(self) -> None:
        if self.shards < 1 or min(self.text, self.noised_gold, self.gold) < 0:
            raise InputError("A corpus needs at least one shard, and no negative number of passes.")


@dataclass
class Ingredients:
    language: Language
    noise: Sequence[Noise]
    text: Path
    train: Path
    valid: Path
    confusions: Path | None
    subwords: Path


def shard_name(number: int) -> str:
    return f"shard{number:03}"


def deal(
    items: Iterable[Item], size: int, passes: float, corpus: CorpusConfig, shard: int
) -> Iterator[Item]:
    """One shard's hand, when `passes` times the shuffled items are dealt out to all of them."""
    if size == 0 or passes == 0:
        return
    first, last = (round(passes * size * n / corpus.shards) for n in (shard, shard + 1))
    order = np.random.default_rng(corpus.seed).permutation(size)
    copies = np.bincount(order[np.arange(first, last) % size], minlength=size)
    for item, count in zip(items, copies.tolist(), strict=True):
        for _ in range(count):
            yield item


def _pairs(
    ingredients: Ingredients, corpus: CorpusConfig, text_size: int, shard: int
) -> Iterator[Pair]:
    gold = read_pairs(ingredients.train)
    yield from deal(gold, len(gold), corpus.gold, corpus, shard)
    if not (corpus.text or corpus.noised_gold):
        return
    confusions = read_confusions(ingredients.confusions) if ingredients.confusions else {}
    materials = Materials(ingredients.language, confusions, gold)
    sources = [noise.prepare(materials) for noise in ingredients.noise]
    rng = Random(f"{corpus.seed} {shard}")
    for hand in (
        deal(read_lines(ingredients.text), text_size, corpus.text, corpus, shard),
        deal((target for _, target in gold), len(gold), corpus.noised_gold, corpus, shard),
    ):
        for sentence in hand:
            words = sentence.split()
            for corrupt in sources:
                words = corrupt(words, rng)
            yield " ".join(words), sentence


def write_shard(
    shard: int, parent: Path, ingredients: Ingredients, corpus: CorpusConfig, text_size: int
) -> tuple[int, int]:
    """Write a folder that stock fairseq reads. Returns the pairs written and those too long."""
    folder = parent / shard_name(shard)
    folder.mkdir(exist_ok=True)
    vocabulary = Vocabulary.from_subwords(ingredients.subwords)
    for side in SIDES:
        vocabulary.write_dictionary(folder / f"dict.{side}.txt")
    shutil.copyfile(ingredients.subwords, folder / SUBWORDS_FILE)
    language = yaml.safe_dump(asdict(ingredients.language), allow_unicode=True)
    (folder / LANGUAGE_FILE).write_text(language, encoding="utf-8")
    pairs = _pairs(ingredients, corpus, text_size, shard)
    written, too_long = binarize(folder, "train", pairs, vocabulary, corpus.max_pieces)
    if not written:
        raise InputError(f"Shard {shard} of {corpus.shards} is empty: use fewer, or more passes.")
    if shard == 0:  # where fairseq looks for it
        valid = read_pairs(ingredients.valid)
        too_long += binarize(folder, "valid", valid, vocabulary, corpus.max_pieces)[1]
    return written, too_long
