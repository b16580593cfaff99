"""Decode any number of sources by drafting, in batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from fairseq_gec.search.drafting import Drafter, Models
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.search.nbest import Key, nbest_by_deviations
from fairseq_gec.text.script import DELETE, run_script

Sources = Sequence[list[int]]


class Search:
    def __init__(self, models: Models, batch_pieces: int) -> None:
        self.models, self._batch_pieces = models, batch_pieces
        self.passes = 0  # of the decoder, summed over all sentences so far

    def best(self, sources: Sources) -> list[Hypothesis]:
        return self._draft(sources, self._batch_pieces, lambda drafter, _: drafter.best())

    def nbest(self, sources: Sources, count: int, key: Key | None = None) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first. Those with equal keys count as one."""
        meaning = key or partial(self._words, sources)

        def search(drafter: Drafter, batch: list[int]) -> list[list[Hypothesis]]:
            return nbest_by_deviations(drafter, count, lambda i, found: meaning(batch[i], found))

        return self._draft(sources, 2 * self._batch_pieces // (count + 1), search)

    def likelihoods(self, sources: Sources, targets: Sequence[Sources]) -> list[list[list[float]]]:
        """For each target of each source, the log-probabilities of its pieces and of its end."""

        def force(drafter: Drafter, batch: list[int]) -> list[list[list[float]]]:
            numbers = [number for number, i in enumerate(batch) for _ in targets[i]]
            forced = iter(drafter.force(numbers, [each for i in batch for each in targets[i]]))
            return [[list(_by_piece(next(forced))) for _ in targets[i]] for i in batch]

        return self._draft(sources, self._batch_pieces, force)

    def _draft[Result](
        self, sources: Sources, pieces: int, search: Callable[[Drafter, list[int]], list[Result]]
    ) -> list[Result]:
        found: dict[int, Result] = {}
        for batch in by_length(sources, pieces):
            drafter = Drafter(self.models, [sources[i] for i in batch])
            found.update(zip(batch, search(drafter, batch), strict=True))
            self.passes += drafter.passes
        return [found[i] for i in range(len(sources))]

    def _words(self, sources: Sources, i: int, hypothesis: Hypothesis) -> tuple[str, ...]:
        vocabularies = self.models.vocabularies
        target = run_script(vocabularies.as_target(sources[i]), hypothesis.script)
        return tuple(vocabularies.target.decode(target))


def _by_piece(steps: list[tuple[float, int]]) -> Iterator[float]:
    """A deletion's score goes to the piece that follows it."""
    carried = 0.0
    for log_prob, step in steps:
        carried += log_prob
        if step != DELETE:
            yield carried
            carried = 0.0


def by_length(sources: Sequence[Sequence[int]], pieces: int) -> Iterator[list[int]]:
    """Batches of the indices of sources of like length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(sources)), key=lambda i: len(sources[i])):
        if batch and (len(batch) + 1) * (len(sources[i]) + 1) > pieces:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
