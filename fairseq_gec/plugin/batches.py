"""Training batches of the edits form."""

from collections.abc import Callable
from typing import Any

import numpy as np
from fairseq.data import BaseWrapperDataset

Sample = dict[str, Any]


class PreparedBatches(BaseWrapperDataset):
    """The loader's workers write the scripts and look the words up, or a GPU would wait for it."""

    def __init__(self, dataset: Any, prepare: Callable[[Sample], Sample]) -> None:
        super().__init__(dataset)
        self._prepare = prepare

    def collater(self, samples: list[Sample]) -> Sample:
        return self._prepare(self.dataset.collater(samples)) if samples else {}

    def ordered_indices(self) -> np.ndarray:
        """fairseq also sorts by target length, which gathers pairs with like errors in a batch."""
        shuffled = np.random.permutation(len(self))
        return shuffled[np.argsort(self.dataset.src_sizes[shuffled], kind="stable")]

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.dataset.src_sizes[indices]

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> Any:
        return self.dataset.filter_indices_by_size(indices, max_sizes)
