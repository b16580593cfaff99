"""What a search returns for one sentence, in either target form."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from fairseq_gec.text.edits import Edit
from fairseq_gec.text.script import DELETE, KEEP, write_script
from fairseq_gec.text.vocabulary import BOS, EOS, Vocabulary


class Hypothesis(NamedTuple):
    script: list[int]
    log_probs: list[float]  # one for each step of the script
    score: float
    forms: np.ndarray | None = None  # expected for the source's words, [words or more, classes]

    @classmethod
    def from_text(
        cls, source: Sequence[int], target: Sequence[int], log_probs: Sequence[float], score: float
    ) -> Hypothesis:
        """`log_probs` are those of the target's pieces and of its EOS."""
        script = write_script(source, target)
        of_steps = []
        written = 0
        for step, following in zip(script, [*script[1:], KEEP], strict=False):
            # A bare deletion is as likely as the piece that the model wrote in its place.
            is_scored = step != DELETE or following == KEEP
            of_steps.append(log_probs[written] if is_scored else 0.0)
            written += step != DELETE
        return cls(script, of_steps, score)

    def edits(
        self, source: Sequence[int], word_starts: Sequence[int], vocabulary: Vocabulary
    ) -> Iterator[Edit]:
        """Edits of whole words, each as likely as the product of its steps.

        `word_starts` holds the position in `source` of each word, and last the source's length.
        """
        word_at = {position: word for word, position in enumerate(word_starts)}
        pointer = first_word = 0
        written: list[int] = []
        changes: list[float] = []
        steps = [*self.script, KEEP]
        for i, step in enumerate(steps):
            if pointer in word_at and i > 0 and KEEP in (steps[i - 1], step):
                upcoming = _next_piece(source, pointer, steps, i)
                if vocabulary.is_boundary(written[-1] if written else BOS, upcoming):
                    if changes:
                        words = " ".join(vocabulary.decode(written))
                        yield Edit(first_word, word_at[pointer], words, exp(sum(changes)))
                    first_word, written, changes = word_at[pointer], [], []
            if i == len(self.script):
                return
            if step != KEEP:
                changes.append(self.log_probs[i])
            if step != DELETE:
                written.append(source[pointer] if step == KEEP else step)
            pointer += step in (KEEP, DELETE)


def _next_piece(source: Sequence[int], pointer: int, steps: Sequence[int], i: int) -> int:
    """The first piece that the script writes from step `i` on."""
    while steps[i] == DELETE:
        i, pointer = i + 1, pointer + 1
    if steps[i] != KEEP:
        return steps[i]
    return source[pointer] if pointer < len(source) else EOS
