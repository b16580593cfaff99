"""Correct texts with a model or an ensemble."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import overload

from fairseq_gec.decoding.committee import Committee, Models
from fairseq_gec.decoding.correction import Alternative, Correction
from fairseq_gec.decoding.settings import MAX_BEAM
from fairseq_gec.decoding.voter import Scored, best_combinations
from fairseq_gec.errors import InputError
from fairseq_gec.scoring.error_types import ErrorTypes
from fairseq_gec.text.edits import Edit, apply_to_text, shifted
from fairseq_gec.text.spacing import place_edits
from fairseq_gec.text.tokenizers import build_tokenizer
from fairseq_gec.text.tokens import Token, split_on_spaces

_Sentences = list[list[Token]]


class Corrector:
    def __init__(self, committee: Committee) -> None:
        language = committee.language
        self.committee, self.config = committee, committee.config
        self._tokenizer = build_tokenizer(
            self.config.tokenizer, language.code, language.abbreviations
        )
        self._types = ErrorTypes(language)

    @classmethod
    def load(cls, models: Models = "uk", overrides: Sequence[str] = ()) -> "Corrector":
        """Load bundled models, model folders, checkpoints or Hugging Face models.

        `overrides` are those of the command line, such as "decode.threshold=0.7".
        """
        return cls(Committee.load(models, overrides))

    @overload
    def correct(  # type: ignore[overload-overlap]
        self, texts: str, tokenized: bool = ..., nbest: int = ...
    ) -> Correction: ...

    @overload
    def correct(
        self, texts: Iterable[str], tokenized: bool = ..., nbest: int = ...
    ) -> list[Correction]: ...

    def correct(
        self, texts: str | Iterable[str], tokenized: bool = False, nbest: int = 0
    ) -> Correction | list[Correction]:
        """One correction for each text, which may be of any length."""
        if isinstance(texts, str):
            return self.correct([texts], tokenized, nbest)[0]
        if not 0 <= nbest <= MAX_BEAM:
            raise InputError(f"An n-best list holds at most {MAX_BEAM} hypotheses.")
        texts = list(texts)
        split = (
            [[split_on_spaces(t)] for t in texts] if tokenized else self._tokenizer.sentences(texts)
        )
        words = [[token.text for token in sentence] for each in split for sentence in each]
        best = iter(self.committee.best(words))
        lists = iter(self.committee.nbest(words, nbest) if nbest else ())
        return [
            self._correction(
                text,
                sentences,
                tokenized,
                list(islice(best, len(sentences))),
                _alternatives(text, sentences, tokenized, lists, nbest) if nbest else [],
            )
            for text, sentences in zip(texts, split, strict=True)
        ]

    def _correction(
        self,
        text: str,
        sentences: _Sentences,
        tokenized: bool,
        of_sentences: list[list[Edit]],
        nbest: list[Alternative],
    ) -> Correction:
        words: list[str] = []
        edits: list[Edit] = []
        word_edits: list[Edit] = []
        for tokens, of_sentence in zip(sentences, of_sentences, strict=True):
            edits += place_edits(text, tokens, of_sentence, tokenized)
            word_edits += shifted(of_sentence, len(words))
            words += [token.text for token in tokens]
        return Correction(
            source=text,
            corrected=apply_to_text(text, edits),
            edits=edits,
            types=[self._types.of(text[edit.start : edit.end], edit.replacement) for edit in edits],
            words=words,
            word_edits=word_edits,
            word_types=[self._types.of_edit(words, edit) for edit in word_edits],
            nbest=nbest,
        )


def _alternatives(
    text: str, sentences: _Sentences, tokenized: bool, lists: Iterator[list[Scored]], count: int
) -> list[Alternative]:
    """Takes one of `lists` for each sentence."""
    placed = [
        [Scored(s, list(place_edits(text, tokens, edits, tokenized))) for s, edits in next(lists)]
        for tokens in sentences
    ]
    distinct: dict[str, float] = {}
    for score, edits in best_combinations(placed, count):
        distinct.setdefault(apply_to_text(text, edits), score)
    return [Alternative(*entry) for entry in distinct.items()]
