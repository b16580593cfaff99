"""Our own models, whichever library runs them."""

from fairseq_gec.backends.backend import Backend, Best, Chunk, Meaning, Scored, Words
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.search.search import Search
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.script import KEEP
from fairseq_gec.text.vocabulary import UNK

_CHUNK_PIECES = 160  # few training sentences are longer, and models are unsure past their lengths


class OwnBackend(Backend):
    def __init__(
        self,
        search: Search,
        config: DecodeConfig,
        parameters: int,
        precision: str,
        is_single_threaded: bool = False,
    ) -> None:
        self.search, self._vocabularies = search, search.models.vocabularies
        self.precision, self.is_single_threaded = precision, is_single_threaded
        longest = min(_CHUNK_PIECES, search.models.max_steps // 2)
        super().__init__(self._vocabularies.language, config, parameters, UNK, longest)

    def best(self, chunks: list[Chunk]) -> list[Best]:
        found = zip(chunks, self.search.best([each.pieces for each in chunks]), strict=True)
        return [
            Best(self.edits(chunk, h), None if h.forms is None else h.forms[: len(chunk.words)])
            for chunk, h in found
        ]

    def nbest(self, chunks: list[Chunk], count: int, meaning: Meaning) -> list[list[Scored]]:
        lists = self.search.nbest(
            [chunk.pieces for chunk in chunks],
            count,
            lambda i, hypothesis: meaning(i, self.edits(chunks[i], hypothesis)),
        )
        return [
            [Scored(each.score, self.edits(chunk, each)) for each in hypotheses]
            for chunk, hypotheses in zip(chunks, lists, strict=True)
        ]

    def edits(self, chunk: Chunk, hypothesis: Hypothesis) -> list[Edit]:
        if hypothesis.script.count(KEEP) == len(hypothesis.script):
            return []
        source = self._vocabularies.as_target(chunk.pieces)
        return list(hypothesis.edits(source, chunk.word_starts, self._vocabularies.target))

    def _encode(self, word: str) -> list[int]:
        return self._vocabularies.source.encode(word)

    def _target_pieces(self, words: Words) -> list[list[int]]:
        if self._vocabularies.is_joined:
            return super()._target_pieces(words)
        return list(map(self._vocabularies.target.encode, words))

    def _likelihoods(
        self, sources: list[list[int]], targets: list[list[list[int]]]
    ) -> list[list[list[float]]]:
        return self.search.likelihoods(sources, targets)
