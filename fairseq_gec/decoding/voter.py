"""A model, or models that average their probabilities, as a source of edits to sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from fairseq_gec.decoding.chunks import Chunk, Chunker
from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.languages.language import Language
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import is_punctuation

Sentence = Sequence[str]  # its tokens, as they were typed


class Scored(NamedTuple):
    score: float
    edits: list[Edit]


def best_distinct(options: Iterable[Scored], count: int) -> list[Scored]:
    distinct: dict[tuple[object, ...], Scored] = {}
    for option in sorted(options, key=lambda option: -option.score):
        distinct.setdefault(tuple(edit[:3] for edit in option.edits), option)
    return list(distinct.values())[:count]


def best_combinations(parts: Iterable[list[Scored]], count: int) -> list[Scored]:
    """The best ways to take one option for each part of a text."""
    beam: list[tuple[float, tuple[Scored, ...]]] = [(0.0, ())]
    for options in parts:
        extended = [(total + each.score, path, each) for total, path in beam for each in options]
        extended.sort(key=lambda entry: -entry[0])
        beam = [
            (total, (*path, each) if each.edits else path) for total, path, each in extended[:count]
        ]
    return [Scored(total, [e for each in path for e in each.edits]) for total, path in beam]


def _is_punctuation(chunk: Chunk, edit: Edit) -> bool:
    return all(
        map(is_punctuation, (*chunk.words[edit.start : edit.end], *edit.replacement.split()))
    )


class Voter(ABC):
    language: Language
    config: DecodeConfig
    chunker: Chunker
    parameters: int

    def best(self, sentences: Sequence[Sentence]) -> list[list[Edit]]:
        chunks = [list(self.chunker.split(sentence)) for sentence in sentences]
        proposed = iter(self._best(list(chain.from_iterable(chunks))))
        return [[e for chunk in each for e in self.kept(chunk, next(proposed))] for each in chunks]

    def kept(self, chunk: Chunk, proposed: list[Edit]) -> list[Edit]:
        """The edits that pass the thresholds and the guards, with the dictionary's own."""

        def sure(edits: list[Edit]) -> list[Edit]:
            return [edit for edit in edits if edit.confidence >= self.config.threshold]

        of_model = (
            edit
            for edit in sure(proposed)
            if edit.confidence >= self.config.word_threshold or _is_punctuation(chunk, edit)
        )
        return sure(self.chunker.guarded(chunk, of_model))

    def nbest(self, sentences: Sequence[Sentence], count: int, beam: bool) -> list[list[Scored]]:
        """Distinct corrections, best first, without the threshold. `beam` asks for beam search."""
        chunks = [list(self.chunker.split(sentence)) for sentence in sentences]
        proposed = iter(self._nbest(list(chain.from_iterable(chunks)), count, beam))

        def options(chunk: Chunk) -> list[Scored]:
            guarded = (Scored(s, self.chunker.guarded(chunk, edits)) for s, edits in next(proposed))
            return best_distinct(guarded, count)

        return [best_combinations(map(options, each), count) for each in chunks]

    def likelihoods(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[list[float]]:
        """For each source and target, the log-probability of each target token and of the end."""
        targets: dict[tuple[str, ...], dict[tuple[str, ...], list[float]]] = {}
        for source, target in pairs:
            targets.setdefault(tuple(source), {})[tuple(target)] = []
        pieces = {each: self._target_pieces(each) for group in targets.values() for each in group}
        by_piece = self._likelihoods(
            [[i for token in source for i in self.chunker.read(token)[1]] for source in targets],
            [[list(chain(*pieces[each])) for each in group] for group in targets.values()],
        )
        for group, of_group in zip(targets.values(), by_piece, strict=True):
            for target, scores in zip(group, of_group, strict=True):
                starts = [0, *accumulate(map(len, pieces[target])), len(scores)]
                group[target] = [sum(scores[start:end]) for start, end in pairwise(starts)]
        return [targets[tuple(source)][tuple(target)] for source, target in pairs]

    def _target_pieces(self, sentence: Sentence) -> list[list[int]]:
        return [self.chunker.read(token)[1] for token in sentence]

    @abstractmethod
    def _best(self, chunks: list[Chunk]) -> list[list[Edit]]:
        """Edits to each chunk's words, before the guards."""

    @abstractmethod
    def _nbest(self, chunks: list[Chunk], count: int, beam: bool) -> list[list[Scored]]: ...

    @abstractmethod
    def _likelihoods(
        self, sources: list[list[int]], targets: list[list[list[int]]]
    ) -> list[list[list[float]]]:
        """For each target of each source, the log-probabilities of its pieces and of its end."""
