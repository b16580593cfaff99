"""How much likelier a masked language model finds a hypothesis's new words than the old ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import torch

from fairseq_gec.assessment.rerankers import Candidate, Reranker
from fairseq_gec.hub import load_pretrained
from fairseq_gec.network.hardware import choose_device, choose_dtype
from fairseq_gec.network.low_precision import with_precision
from fairseq_gec.network.padding import pad
from fairseq_gec.search.search import by_length
from fairseq_gec.text.alignment import differences


class _Span(NamedTuple):
    pieces: tuple[int, ...]
    start: int  # of those to hide
    end: int


@dataclass
class MaskedLm(Reranker):
    """A change's pieces are hidden together, and count by their mean log-probability."""

    model: str
    context: int
    batch_pieces: int

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        device = choose_device("auto")
        model = load_pretrained("AutoModelForMaskedLM", self.model).to(device).eval()
        dtype = choose_dtype("auto", device, model.num_parameters(exclude_embeddings=True))
        return with_precision(model, dtype), load_pretrained("AutoTokenizer", self.model)

    def scores(self, candidates: list[Candidate]) -> list[float]:
        changes = list(map(self._changes, candidates))
        scores = self._score(sorted({span for each in changes for pair in each for span in pair}))
        return [sum(scores[new] - scores[old] for old, new in each) for each in changes]

    def _changes(self, candidate: Candidate) -> list[tuple[_Span, _Span]]:
        _, tokenizer = self._loaded
        old, new = tokenizer([candidate.source, candidate.hypothesis]).input_ids
        # Where one side is empty, both take in the piece that follows.
        return [
            (self._span(old, a, b + more), self._span(new, c, d + more))
            for a, b, c, d in differences(old, new)
            for more in [a == b or c == d]
        ]

    def _span(self, pieces: list[int], start: int, end: int) -> _Span:
        """With its context, between the sentence's own opening and closing pieces."""
        first = max(1, start - self.context)
        window = (pieces[0], *pieces[first : min(end + self.context, len(pieces) - 1)], pieces[-1])
        return _Span(window, start - first + 1, end - first + 1)

    @torch.inference_mode()
    def _score(self, spans: list[_Span]) -> dict[_Span, float]:
        model, tokenizer = self._loaded
        found: dict[_Span, float] = {}
        for batch in by_length([span.pieces for span in spans], self.batch_pieces):
            rows = [spans[i] for i in batch]
            ids = pad([row.pieces for row in rows], model.device, tokenizer.pad_token_id)
            is_hidden = torch.zeros_like(ids, dtype=torch.bool)
            for i, row in enumerate(rows):
                is_hidden[i, row.start : row.end] = True
            # The vocabulary's matrix is the largest by far, and only the hidden places need it.
            output = model.get_output_embeddings()
            with output.register_forward_pre_hook(lambda _, x, at=is_hidden: x[0][at]):
                masked = ids.masked_fill(is_hidden, tokenizer.mask_token_id)
                logits = model(masked, ids.ne(tokenizer.pad_token_id)).logits
            log_probs = logits.log_softmax(-1).gather(1, ids[is_hidden][:, None])[:, 0]
            parts = log_probs.split(is_hidden.sum(1).tolist())
            found.update((row, float(part.mean())) for row, part in zip(rows, parts, strict=True))
        return found
