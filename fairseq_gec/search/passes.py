"""What drafting asks of a model: the probabilities of guessed steps, and of their rivals."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from fairseq_gec.text.script import KEEP
from fairseq_gec.text.vocabulary import EOS

Sources = Sequence[Sequence[int]]  # without EOS
_IMPOSSIBLE = -30.0


class Passes(Protocol):
    """One model on one batch of sources."""

    forms: np.ndarray | None  # what it expects in each word's place, [sources, words, classes]

    def check(
        self,
        sources: np.ndarray,  # [rows], in the batch
        slots: np.ndarray,  # [rows], in any cache
        steps: np.ndarray,  # [rows, length]: EOS, the steps so far, and the guessed ones
        positions: np.ndarray,  # [rows, width]: of the step before each guess
        is_real: np.ndarray,  # [rows, width], false at padding
    ) -> np.ndarray:
        """The log-probability of each real guess, row after row."""

    def log_probs(self, guesses: np.ndarray) -> np.ndarray:
        """Of all steps in the place of these guesses of the last check, [guesses, steps]."""

    def fork(self, slots: Sequence[int]) -> None:
        """Add a slot with a copy of each of these."""


class EditsNetwork(Protocol):
    """The edits form in any back end. Its states are arrays of the back end's own kind."""

    def encode(self, sources: Sources) -> list[Any]:
        """The states, and the expected forms if the model has them."""

    def decode(self, memory: Any, *arrays: np.ndarray) -> tuple[Any, np.ndarray]: ...

    def steps(self, states: Any) -> np.ndarray: ...


class EditsPasses:
    """It needs no cache: its decoder is so shallow that reading a script again is as cheap."""

    def __init__(self, network: EditsNetwork, sources: Sources) -> None:
        self._network = network
        self._memory, self.forms, *_ = *network.encode(sources), None
        self._lengths = np.array([len(source) + 1 for source in sources])

    def check(
        self,
        sources: np.ndarray,
        slots: np.ndarray,
        steps: np.ndarray,
        positions: np.ndarray,
        is_real: np.ndarray,
    ) -> np.ndarray:
        arrays = self._lengths, sources, steps[:, :-1].copy(), positions, is_real
        self._states, scores = self._network.decode(self._memory, *arrays)
        guesses = steps[is_real.nonzero()[0], positions[is_real] + 1]
        # Only what is no copy needs the softmax over the vocabulary.
        if len(edits := ((guesses != KEEP) & (guesses != EOS)).nonzero()[0]):
            log_probs = self.log_probs(edits)[np.arange(len(edits)), guesses[edits]]
            scores[edits] = log_probs.clip(min=_IMPOSSIBLE)
        return scores

    def log_probs(self, guesses: np.ndarray) -> np.ndarray:
        return self._network.steps(self._states[guesses])

    def fork(self, slots: Sequence[int]) -> None:
        pass
