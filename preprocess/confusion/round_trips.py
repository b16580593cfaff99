"""Translates sentences into a pivot language and back, in parts that survive an interruption."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.translators import ENGINES, Translate, load_translator
from fairseq_gec.preprocess.workers import batched
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import detokenize

_PART_SENTENCES = 500


@dataclass
class RoundTripConfig:
    sentences: int
    there: int
    back: int
    engine: str
    batch_sentences: int

    def __post_init__(self) -> None:
        if self.engine not in ("auto", *ENGINES):
            raise InputError(f"The translators' engine must be auto, {' or '.join(ENGINES)}.")
        if min(self.sentences, self.there, self.back, self.batch_sentences) < 1:
            raise InputError("The numbers of noise.round_trip.translate must be positive.")


def translator_names(language: Language) -> list[str]:
    if len(language.translators) != 2:
        raise InputError("Round trips need language.translators=[THERE,BACK], by name or folder.")
    return language.translators


def translate_in_parts(
    sentences: Iterable[str], language: Language, config: RoundTripConfig, folder: Path, gpu: bool
) -> Iterator[int]:
    """Write each sentence and its round trips as a line. Yields the size of each finished part."""

    @cache
    def translator(name: str) -> Translate:
        return load_translator(name, config.engine, gpu, config.batch_sentences)

    def lines(texts: list[str]) -> Iterator[str]:
        there, back = map(translator, translator_names(language))
        pivots = there(list(map(detokenize, texts)), config.there)
        distinct = list(dict.fromkeys(pivot for each in pivots for pivot in each))
        returned = dict(zip(distinct, back(distinct, config.back), strict=True))
        for text, of_text in zip(texts, pivots, strict=True):
            trips = (" ".join(trip.split()) for pivot in of_text for trip in returned[pivot])
            yield "\t".join([text, *dict.fromkeys(trips)])

    for number, part in enumerate(batched(sentences, _PART_SENTENCES)):
        path = folder / f"part{number:06}.tsv"
        if not path.is_file():
            write_lines(path, lines(part))
        yield len(part)
