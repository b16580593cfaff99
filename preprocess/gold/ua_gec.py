"""The one loader of the `ua-gec` package.

The package's `test` partition holds both UNLP 2023 valid and UNLP 2023 test. The test documents
are the final measure, so this module opens documents by id, and never those.
"""

from collections.abc import Iterator
from pathlib import Path

from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.preprocess.pairs import GoldSentence
from fairseq_gec.text.files import read_lines

_VALID_IDS = Path(__file__).with_name("unlp_valid_ids.txt")


def _partition(track: str, name: str) -> Path:
    return Path(import_extra("ua_gec", "aspell").Corpus("train", track).data_dir) / name


def read_train(track: str) -> list[GoldSentence]:
    folder = _partition(track, "train")
    sources = (folder / "source-sentences-tokenized").glob("*.src.txt")
    return list(_read(folder, sorted(path.name.split(".")[0] for path in sources)))


def read_unlp_valid(track: str) -> list[GoldSentence]:
    return list(_read(_partition(track, "test"), list(read_lines(_VALID_IDS))))


def _read(folder: Path, documents: list[str]) -> Iterator[GoldSentence]:
    for document in documents:
        paths = [folder / "source-sentences-tokenized" / f"{document}.src.txt"]
        targets = (folder / "target-sentences-tokenized" / f"{document}.a{n}.txt" for n in (1, 2))
        paths += filter(Path.exists, targets)
        columns = [[" ".join(line.split()) for line in read_lines(path)] for path in paths]
        if len(set(map(len, columns))) > 1:
            raise InputError(f"The files of ua-gec's document {document} differ in length.")
        for source, *references in zip(*columns, strict=True):
            if source:
                yield GoldSentence(document, source, references)
