"""Training shards. fairseq takes one an epoch, so each has noise of its own."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import yaml
from filelock import FileLock

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import LANGUAGE_FILE
from fairseq_gec.models.files import SUBWORDS_FILE
from fairseq_gec.preprocess.binarize import SIDES, Binarizer, Encoded
from fairseq_gec.preprocess.corpus import Block, Corpus
from fairseq_gec.preprocess.pairs import read_pairs
from fairseq_gec.preprocess.workers import map_in_order
from fairseq_gec.text.vocabulary import Vocabulary

_COUNTS_FILE = "counts.json"


def shard_name(number: int) -> str:
    return f"shard{number:03}"


@dataclass
class Shards:
    corpus: Corpus
    valid: Path
    subwords: Path
    folder: Path

    def write(self, cores: int | None, only: Sequence[int] = ()) -> Iterator[int]:
        """Write the shards that are missing. Yields the number of each."""
        wanted = only or range(self.corpus.config.shards)
        missing = [n for n in wanted if not self._path(n).is_dir()]
        blocks = (block for shard in missing for block in self.corpus.blocks(shard))
        for shard, results in groupby(map_in_order(self._worker, blocks, cores), itemgetter(0)):
            # A job of an earlier run may still be writing it.
            with FileLock(self.folder.with_name(f".{self.folder.name}-{shard}.lock")):
                if not self._path(shard).is_dir():
                    self._write_shard(shard, (encoded for _, encoded in results))
            yield shard
        if not all(self._path(shard).is_dir() for shard in missing):
            raise InputError("A shard would be empty: use fewer shards, more passes or more data.")

    def counts(self) -> dict[str, int]:
        files = [self._path(n) / _COUNTS_FILE for n in range(self.corpus.config.shards)]
        counts = [json.loads(file.read_bytes()) for file in files]
        return {key: sum(each[key] for each in counts) for key in counts[0]}

    def _path(self, shard: int) -> Path:
        return self.folder / shard_name(shard)

    def _binarizer(self) -> Binarizer:
        return Binarizer(Vocabulary.from_subwords(self.subwords), self.corpus.config.max_pieces)

    def _worker(self) -> Callable[[Block], tuple[int, Encoded]]:
        binarizer = self._binarizer()
        return lambda block: (block.shard, binarizer.encode(self.corpus.pairs(block)))

    def _write_shard(self, shard: int, batches: Iterable[Encoded]) -> None:
        """A folder that stock fairseq reads. It gets its name only when it is whole."""
        scratch, binarizer = self.folder / f".unfinished{shard}", self._binarizer()
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        for side in SIDES:
            Vocabulary.from_subwords(self.subwords).write_dictionary(scratch / f"dict.{side}.txt")
        shutil.copyfile(self.subwords, scratch / SUBWORDS_FILE)
        language = yaml.safe_dump(asdict(self.corpus.language), allow_unicode=True)
        (scratch / LANGUAGE_FILE).write_text(language, encoding="utf-8")
        pairs, too_long = binarizer.write(scratch, "train", batches)
        if shard == 0 and (valid := read_pairs(self.valid)):  # where fairseq looks for it
            too_long += binarizer.write(scratch, "valid", [binarizer.encode(valid)])[1]
        (scratch / _COUNTS_FILE).write_text(json.dumps({"pairs": pairs, "too_long": too_long}))
        if pairs:
            scratch.rename(self._path(shard))
