"""A masked language model's pseudo-log-likelihood (Salazar et al. 2020), against the source's."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import torch

from fairseq_gec.assessment.rerankers import Candidate, Reranker
from fairseq_gec.decoding.batches import by_length, pad
from fairseq_gec.decoding.hardware import choose_device
from fairseq_gec.hub import load_pretrained
from fairseq_gec.text.alignment import differences

_Masked = tuple[tuple[int, ...], int]  # a sentence's pieces, and the position to hide


@dataclass
class MaskedLm(Reranker):
    """Only the pieces that differ and their neighbours are scored; the rest would cancel out."""

    model: str
    neighbours: int
    context: int
    batch_pieces: int

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model = load_pretrained("AutoModelForMaskedLM", self.model).to(choose_device("auto"))
        return model.eval(), load_pretrained("AutoTokenizer", self.model)

    def scores(self, candidates: list[Candidate]) -> list[float]:
        _, tokenizer = self._loaded
        changes = []
        for candidate in candidates:
            old, new = tokenizer(list(candidate[:2]), add_special_tokens=False).input_ids
            changes.append(
                [
                    (self._around(old, a, b), self._around(new, c, d))
                    for a, b, c, d in differences(old, new)
                ]
            )
        masked = {m for of_one in changes for change in of_one for side in change for m in side}
        log_probs = self._log_probs(sorted(masked))

        def mean(side: list[_Masked]) -> float:
            return fmean([log_probs[each] for each in side] or [0.0])

        return [sum(mean(new) - mean(old) for old, new in of_one) for of_one in changes]

    def _around(self, pieces: list[int], start: int, end: int) -> list[_Masked]:
        positions = range(max(0, start - self.neighbours), min(len(pieces), end + self.neighbours))
        windows = ((max(0, i - self.context), i) for i in positions)
        return [(tuple(pieces[first : i + self.context]), i - first) for first, i in windows]

    @torch.inference_mode()
    def _log_probs(self, masked: list[_Masked]) -> dict[_Masked, float]:
        model, tokenizer = self._loaded
        opening, end = tokenizer("").input_ids
        found: dict[_Masked, float] = {}
        for batch in by_length([pieces for pieces, _ in masked], self.batch_pieces):
            rows = [masked[i] for i in batch]
            ids = pad(
                [[opening, *pieces, end] for pieces, _ in rows],
                model.device,
                tokenizer.pad_token_id,
            )
            at = torch.arange(len(rows)), torch.tensor([1 + position for _, position in rows])
            hidden, ids[at] = ids[at].clone(), tokenizer.mask_token_id
            # The vocabulary's matrix is the largest by far, and only the masked places need it.
            with model.get_output_embeddings().register_forward_pre_hook(
                lambda _, x, at=at: x[0][at]
            ):
                logits = model(ids, ids.ne(tokenizer.pad_token_id)).logits
            scores = logits.log_softmax(-1).gather(1, hidden[:, None])[:, 0]
            found.update(zip(rows, scores.tolist(), strict=True))
        return found
