"""A model as a source of edits. It reads a long sentence in chunks."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from fairseq_gec.backends.backend import Backend, Chunk, Scored
from fairseq_gec.correction.nbest import best_combinations, best_distinct, identity
from fairseq_gec.correction.sources.source import MODEL, Candidate, Sentence
from fairseq_gec.text.edits import Edit, shifted
from fairseq_gec.text.sentences import split_chunks


class Part(NamedTuple):
    """A chunk in its sentence."""

    number: int  # of the sentence
    chunk: Chunk
    offset: int
    is_last: bool


class ModelSource:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def read(self, sentences: Sequence[Sentence]) -> tuple[list[list[Candidate]], list[Sentence]]:
        """Its candidates, and the sentences with the forms that it expects in them."""
        parts, found = list(self.parts(sentences)), [list[Candidate]() for _ in sentences]
        forms: list[list[np.ndarray]] = [[] for _ in sentences]
        for part, best in zip(parts, self.backend.best([p.chunk for p in parts]), strict=True):
            found[part.number] += self.candidates(part, best.edits)
            if best.expected is not None:
                forms[part.number].append(best.expected)
        return found, [
            sentence._replace(expected=np.concatenate(own) if own[1:] else own[0])
            if own
            else sentence
            for sentence, own in zip(sentences, forms, strict=True)
        ]

    def fluency(self, sentences: list[list[str]]) -> list[float]:
        """The log-probability that each needs no edit."""
        return list(map(sum, self.backend.likelihoods([(each, each) for each in sentences])))

    def nbest(
        self,
        sentences: Sequence[Sentence],
        count: int,
        guard: Callable[[Part, list[Candidate]], list[Edit]],
    ) -> list[list[Scored]]:
        """Corrections that differ in what `guard` leaves of them, best first."""
        parts = list(self.parts(sentences))

        def guarded(i: int, edits: list[Edit]) -> list[Edit]:
            return guard(parts[i], self.candidates(parts[i], edits))

        def meaning(i: int, edits: list[Edit]) -> Hashable:
            return identity(guarded(i, edits))

        lists = self.backend.nbest([part.chunk for part in parts], count, meaning)
        found: list[list[list[Scored]]] = [[] for _ in sentences]
        for i, options in enumerate(lists):
            distinct = best_distinct((Scored(s, guarded(i, edits)) for s, edits in options), count)
            found[parts[i].number].append(distinct)
        return [best_combinations(of_parts, count) for of_parts in found]

    def parts(self, sentences: Sequence[Sentence]) -> Iterator[Part]:
        for number, words in enumerate(each.words for each in sentences):
            pieces = list(map(self.backend.pieces, words))
            sizes = list(map(len, pieces))
            for span in split_chunks(words, sizes, self.backend.max_pieces):
                cut = slice(span.start, span.stop)
                chunk = Chunk(words[cut], list(chain(*pieces[cut])), [0, *accumulate(sizes[cut])])
                yield Part(number, chunk, span.start, span.stop == len(words))

    def candidates(self, part: Part, edits: list[Edit]) -> list[Candidate]:
        sound = (edit for edit in edits if self._is_sound(part, edit))
        return [Candidate(edit, MODEL) for edit in shifted(sound, part.offset)]

    def _is_sound(self, part: Part, edit: Edit) -> bool:
        """Whether the model saw what it changes."""
        words, all_pieces, starts = part.chunk
        pieces = all_pieces[starts[edit.start] : starts[edit.end]]
        if self.backend.unknown in pieces or (pieces == all_pieces and not edit.replacement):
            return False
        # Where a sentence was cut, the model would add a capital or a full stop.
        at_cut_start = part.offset > 0 and edit.start == 0
        at_cut_end = not part.is_last and edit.end == len(words)
        if at_cut_start and edit.replacement[:1].isupper() != words[0][:1].isupper():
            return False
        return not at_cut_end or edit.replacement[-1:].isalpha()
