"""The network of the edits form, as the encoder and the decoder that fairseq expects."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import torch
from fairseq.models import FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor

from fairseq_gec.models.inputs import InputMaker, Inputs
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.decoder import Decoder
from fairseq_gec.network.encoder import Encoder
from fairseq_gec.network.padding import as_tensors, unpad
from fairseq_gec.text.tokens import CACHED_READINGS, CACHED_WORDS
from fairseq_gec.text.vocabulary import PAD

EncoderOut = dict[str, Tensor]  # "lengths" [batch], and what `Encoder.encode` gives


class EditsEncoder(Encoder, FairseqEncoder):
    def __init__(self, cfg: Any, dictionary: Any, vocabularies: Vocabularies) -> None:
        makers = cache(partial(InputMaker, vocabularies, cfg.lemma_buckets))
        features = len(makers(CACHED_READINGS).features)
        super().__init__(cfg, len(vocabularies.source), features, dictionary=dictionary)
        self._makers = makers

    def inputs(self, sources: Sequence[Sequence[int]], device: torch.device) -> Sequence[Tensor]:
        """Training spends memory to save time."""
        make = self._makers(CACHED_WORDS if self.training else CACHED_READINGS)
        return Inputs(*as_tensors(make(sources), device))

    def forward(
        self, src_tokens: Tensor, src_lengths: Tensor, inputs: Sequence[Tensor] = (), **_: Any
    ) -> EncoderOut:
        """`src_tokens` [batch, length] end in EOS and are padded on the right."""
        encoded = self.encode(inputs or self.inputs(unpad(src_tokens), src_tokens.device))
        named = dict(zip(("states", "forms"), encoded, strict=False))
        return {**named, "lengths": src_tokens.ne(PAD).sum(1)}

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        return {name: value[new_order] for name, value in encoder_out.items()}


class EditsDecoder(Decoder, FairseqIncrementalDecoder):
    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: EncoderOut,
        incremental_state: dict[str, Any] | None = None,
        features_only: bool = False,
        **_: Any,
    ) -> tuple[Tensor, dict[str, Tensor] | None]:
        """Steps so far [batch, steps] to states, or to log-probabilities of the next steps."""
        memory, lengths, caches = encoder_out["states"], encoder_out["lengths"], ()
        if incremental_state is not None:
            caches = incremental_state.setdefault("caches", [{} for _ in self.layers])
        rows = torch.arange(len(memory), device=memory.device)
        states = self.states(memory, lengths, rows, prev_output_tokens, caches=caches)
        return (states, encoder_out) if features_only else (self.output_layer(states), None)

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        for each in incremental_state.get("caches", []):
            each.update({name: (k[new_order], v[new_order]) for name, (k, v) in each.items()})
