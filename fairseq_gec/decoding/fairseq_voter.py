"""Our own models as a voter."""

from fairseq_gec.decoding.chunks import Chunk, Chunker
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.guards import Guards
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.repairs import Repairs
from fairseq_gec.decoding.search import Search
from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.decoding.voter import Scored, Sentence, Voter
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.script import KEEP
from fairseq_gec.text.vocabulary import UNK

_CHUNK_PIECES = 160  # few training sentences are longer, and models are unsure past their lengths


class FairseqVoter(Voter):
    def __init__(self, ensemble: Ensemble, config: DecodeConfig) -> None:
        if config.average_weights:
            ensemble = ensemble.averaged()
        self._lexicon, self.language = ensemble.lexicon, ensemble.lexicon.language
        self.config, self.search = config, Search(ensemble, config)
        self.parameters = sum(w.numel() for model in ensemble.models for w in model.parameters())
        positions = min(min(model.max_positions()) for model in ensemble.models)
        guards = Guards(self.language, config)
        repairs = Repairs(self.language, config, ensemble.spelling)
        longest = min(_CHUNK_PIECES, positions // 2)
        self.chunker = Chunker(self._lexicon.source.encode, UNK, guards, repairs, longest)

    def _best(self, chunks: list[Chunk]) -> list[list[Edit]]:
        return list(map(self.edits, chunks, self.search.best([each.pieces for each in chunks])))

    def _nbest(self, chunks: list[Chunk], count: int, beam: bool) -> list[list[Scored]]:
        def meaning(i: int, hypothesis: Hypothesis) -> tuple[object, ...]:
            edits = self.chunker.guarded(chunks[i], self.edits(chunks[i], hypothesis))
            return tuple(edit[:3] for edit in edits)

        sources = [chunk.pieces for chunk in chunks]
        lists = (
            self.search.beam(sources, count) if beam else self.search.nbest(sources, count, meaning)
        )
        return [
            [Scored(each.score, self.edits(chunk, each)) for each in hypotheses]
            for chunk, hypotheses in zip(chunks, lists, strict=True)
        ]

    def edits(self, chunk: Chunk, hypothesis: Hypothesis) -> list[Edit]:
        if hypothesis.script.count(KEEP) == len(hypothesis.script):
            return []
        source = self._lexicon.as_target(chunk.pieces)
        return list(hypothesis.edits(source, chunk.word_starts, self._lexicon.target))

    def _target_pieces(self, sentence: Sentence) -> list[list[int]]:
        if self._lexicon.is_joined:
            return super()._target_pieces(sentence)
        return [self._lexicon.target.encode(self.chunker.read(token)[0]) for token in sentence]

    def _likelihoods(
        self, sources: list[list[int]], targets: list[list[list[int]]]
    ) -> list[list[list[float]]]:
        return self.search.likelihoods(sources, targets)
