"""Time spell noise beside asking Aspell for every token, and binarizing beside fairseq-preprocess.

Usage: python scripts/time_corpus.py TEXT   (Ukrainian, one sentence a line)
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from fairseq_gec.preprocess.confusion.sets import write_confusions
from fairseq_gec.preprocess.confusion.speller import AspellSets
from fairseq_gec.preprocess.corpus import Corpus, CorpusConfig
from fairseq_gec.preprocess.corrupter import CorruptConfig
from fairseq_gec.preprocess.noise import Corrupt, Materials
from fairseq_gec.preprocess.noise.mix import load_sources
from fairseq_gec.preprocess.pairs import Pair, write_pairs
from fairseq_gec.preprocess.shards import Shards
from fairseq_gec.preprocess.subwords import train_subwords
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import spaced
from fairseq_gec.text.vocabulary import Vocabulary

NOISED, BINARIZED = 1000, 200_000
CONFIG = CorruptConfig.load("uk", ["noise=spell"])


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def noised(corrupt: Corrupt, sentences: list[str]) -> list[Pair]:
    rng = Random(1)
    return [(" ".join(corrupt(each.split(), rng)), each) for each in sentences]


def time_noise(sentences: list[str], folder: Path) -> Corrupt:
    language, sets = CONFIG.language, folder / "sets.tsv"
    spell = load_sources(CONFIG.noise, language)["spell"]
    words = list(dict.fromkeys(" ".join(sentences).lower().split()))
    ask = AspellSets(language, spell.aspell_mode, spell.suggestions)
    building = seconds(lambda: write_confusions(sets, ask(words)))
    with patch(
        "fairseq_gec.preprocess.confusion.sets.lru_cache", lambda _: lambda function: function
    ):
        asking = spell.prepare(Materials(language, vocabulary=words))
    from_sets = replace(spell, path=str(sets)).prepare(Materials(language))
    ours, theirs = (seconds(lambda c=c: noised(c, sentences)) for c in (from_sets, asking))
    print(f"sets for {len(words)} words, built once: {building:.1f} s")
    print(
        f"noise: {len(sentences) / ours:.0f} sentences/s, {theirs / ours:.0f} times asking Aspell"
    )
    return from_sets


def time_binarizing(pairs: list[Pair], folder: Path) -> None:
    """fairseq-preprocess is given the pieces ready-made, and its start-up is not counted."""
    subwords, tsv, empty = folder / "subwords.model", folder / "pairs.tsv", folder / "empty"
    train_subwords(subwords, Counter(chain.from_iterable(t.split() for _, t in pairs)), 8000)
    vocabulary = Vocabulary.from_subwords(subwords)
    vocabulary.write_dictionary(folder / "dict.txt")
    write_pairs(tsv, pairs)
    empty.touch()
    for side, texts in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
        lines = [" ".join(vocabulary.symbols[i] for i in vocabulary.encode(t)) for t in texts]
        write_lines(folder / f"all.{side}", lines)
        write_lines(folder / f"one.{side}", lines[:1])

    def stock(name: str, workers: int) -> float:
        options = f"-s src -t tgt --trainpref {name} --destdir {name}{workers} --workers {workers}"
        command = [Path(sys.executable).with_name("fairseq-preprocess"), *options.split()]
        command += ["--joined-dictionary", "--srcdict", "dict.txt"]
        return seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))

    corpus = Corpus(CorpusConfig(1, 0, 0, 1, 10_000, 1), CONFIG.language, [], empty, 0, tsv)
    for workers in (1, 2):
        (output := folder / f"ours{workers}").mkdir()
        shards = Shards(corpus, empty, subwords, output)
        ours = seconds(lambda s=shards, n=workers: list(s.write(n)))
        ratio = (stock("all", workers) - stock("one", workers)) / ours
        print(f"{workers} worker(s): {len(pairs) / ours:.0f} pairs/s, {ratio:.1f} times fairseq's")


if __name__ == "__main__":
    text = list(map(spaced, islice(read_lines(Path(sys.argv[1])), BINARIZED)))
    with TemporaryDirectory() as scratch:
        noise = time_noise(text[:: len(text) // NOISED + 1], Path(scratch))
        time_binarizing(noised(noise, text), Path(scratch))
