"""The parts of speech on which ERRANT's alignment and merging depend.

The UNLP shared task ran spaCy's English model on Ukrainian. That model calls most Cyrillic words
proper nouns; english_tags.tsv holds the frequent words and endings that it calls something else.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokens import is_punctuation

TABLE = Path(__file__).with_name("english_tags.tsv")


class TaggedWord(NamedTuple):
    """What ERRANT reads of a spaCy token."""

    text: str
    orth: str
    lower: str
    lower_: str
    lemma: str
    pos: int
    tag_: str

    @classmethod
    def of(cls, word: str, lemma: str, pos: int, tag: str = "") -> TaggedWord:
        return cls(word, word, word.lower(), word.lower(), lemma, pos, tag)


class Tagger(NamedTuple):
    name: str
    tag: Callable[[tuple[str, ...]], Sequence[TaggedWord]]


def table_keys(word: str) -> tuple[str, str]:
    """Where the table may have a word: as itself, or else by its ending."""
    return word, f"*{word[-3:]}"


def default_tag(word: str) -> str:
    return "PUNCT" if is_punctuation(word) else "NUM" if word[0].isdigit() else "PROPN"


@cache
def _table() -> dict[str, str]:
    return dict(line.split("\t") for line in read_lines(TABLE))


@lru_cache(100_000)
def _look_up(word: str) -> TaggedWord:
    tags = (_table()[key] for key in table_keys(word) if key in _table())
    return TaggedWord.of(word, word, IDS[next(tags, None) or default_tag(word)])


BUILT_IN = Tagger("table-1", lambda words: [_look_up(word) for word in words])


@cache
def spacy_tagger(model: str) -> Tagger:
    try:
        nlp = spacy.load(model, disable=["ner"])
    except OSError as error:
        raise InputError(
            f"spaCy has no model {model}: install it with python -m spacy download {model}"
        ) from error

    @lru_cache(20_000)
    def tag(words: tuple[str, ...]) -> list[TaggedWord]:
        tokens = nlp(Doc(nlp.vocab, list(words)))
        return [TaggedWord.of(each.text, each.lemma_, each.pos, each.tag_) for each in tokens]

    return Tagger(f"{nlp.meta['lang']}_{nlp.meta['name']}-{nlp.meta['version']}", tag)
