"""Correct texts with a model or an ensemble."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

from fairseq_gec.decoding.chunks import Chunk, Chunker
from fairseq_gec.decoding.correction import Alternative, Correction
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.guards import Guards
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.search import Search
from fairseq_gec.decoding.settings import MAX_BEAM, CorrectConfig, correct_config
from fairseq_gec.errors import InputError
from fairseq_gec.scoring.error_types import ErrorTypes
from fairseq_gec.text.edits import Edit, apply_to_text
from fairseq_gec.text.spacing import place_edits
from fairseq_gec.text.tokenizers import build_tokenizer
from fairseq_gec.text.tokens import Token, split_on_spaces

_CHUNK_PIECES = 160  # few training sentences are longer, and models are unsure past their lengths

_Choice = tuple[int, list[Edit]]  # the number of a sentence, and edits to its tokens


@dataclass
class _Text:
    source: str
    tokenized: bool
    sentences: list[list[Token]]
    chunks: list[tuple[int, Chunk]]  # each with the number of its sentence

    def place(self, choices: Iterable[_Choice]) -> list[Edit]:
        of_sentences: dict[int, list[Edit]] = defaultdict(list)
        for number, edits in choices:
            of_sentences[number] += edits
        return [
            edit
            for number, edits in of_sentences.items()
            for edit in place_edits(self.source, self.sentences[number], edits, self.tokenized)
        ]


class Corrector:
    def __init__(self, ensemble: Ensemble, config: CorrectConfig) -> None:
        language = ensemble.lexicon.language
        self.config = config
        self._tokenizer = build_tokenizer(config.tokenizer, language.code, language.abbreviations)
        self._types = ErrorTypes(language)
        guards = Guards(language, config.decode)
        positions = min(min(model.max_positions()) for model in ensemble.models)
        self._chunker = Chunker(ensemble.lexicon, guards, min(_CHUNK_PIECES, positions // 2))
        self._search = Search(ensemble, config.decode)

    @classmethod
    def load(
        cls, models: str | Path | Sequence[str | Path] = "uk", overrides: Sequence[str] = ()
    ) -> "Corrector":
        """Load bundled models, model folders or checkpoints. Several make an ensemble.

        `overrides` are those of the command line, such as "decode.threshold=0.7".
        """
        ensemble = Ensemble.load([models] if isinstance(models, str | Path) else models)
        return cls(ensemble, correct_config(ensemble.decode, overrides))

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
        prepared = self._prepare(list(texts), tokenized)
        sources = [chunk.pieces for text in prepared for _, chunk in text.chunks]
        best = iter(self._search.best(sources))
        # The guards make some hypotheses alike, so more are found than were asked for.
        lists = iter(self._search.nbest(sources, 2 * nbest) if nbest else ())
        return [
            self._correction(
                text,
                [next(best) for _ in text.chunks],
                self._nbest(text, [next(lists) for _ in text.chunks], nbest) if nbest else [],
            )
            for text in prepared
        ]

    def _prepare(self, texts: list[str], tokenized: bool) -> list[_Text]:
        if tokenized:
            split = [[split_on_spaces(text)] for text in texts]
        else:
            split = self._tokenizer.sentences(texts)
        return [
            _Text(
                text,
                tokenized,
                sentences,
                [(i, c) for i, tokens in enumerate(sentences) for c in self._chunker.split(tokens)],
            )
            for text, sentences in zip(texts, split, strict=True)
        ]

    def _correction(
        self, text: _Text, hypotheses: list[Hypothesis], nbest: list[Alternative]
    ) -> Correction:
        choices = [
            (number, self._chunker.edits(chunk, hypothesis, self.config.decode.threshold))
            for (number, chunk), hypothesis in zip(text.chunks, hypotheses, strict=True)
        ]
        edits = text.place(choices)
        words: list[str] = []
        offsets = []
        for sentence in text.sentences:
            offsets.append(len(words))
            words += (token.text for token in sentence)
        word_edits = [
            edit._replace(start=edit.start + offsets[number], end=edit.end + offsets[number])
            for number, of_chunk in choices
            for edit in of_chunk
        ]
        return Correction(
            source=text.source,
            corrected=apply_to_text(text.source, edits),
            edits=edits,
            types=[self._types.of(text.source[e.start : e.end], e.replacement) for e in edits],
            words=words,
            word_edits=word_edits,
            word_types=[self._types.of_edit(words, edit) for edit in word_edits],
            nbest=nbest,
        )

    def _nbest(self, text: _Text, lists: list[list[Hypothesis]], count: int) -> list[Alternative]:
        """The best combinations of the chunks' hypotheses, without the threshold."""
        beam: list[tuple[float, tuple[_Choice, ...]]] = [(0.0, ())]
        for (number, chunk), hypotheses in zip(text.chunks, lists, strict=True):
            distinct: dict[tuple[tuple[object, ...], ...], tuple[float, list[Edit]]] = {}
            for hypothesis in hypotheses:
                edits = self._chunker.edits(chunk, hypothesis, 0.0)
                distinct.setdefault(tuple(edit[:3] for edit in edits), (hypothesis.score, edits))
            extended = (
                (total + score, (*choices, (number, edits)))
                for total, choices in beam
                for score, edits in distinct.values()
            )
            beam = sorted(extended, key=lambda entry: -entry[0])[: 2 * count]
        texts: dict[str, float] = {}
        for score, choices in beam:
            texts.setdefault(apply_to_text(text.source, text.place(choices)), score)
        return [Alternative(*entry) for entry in texts.items()][:count]
