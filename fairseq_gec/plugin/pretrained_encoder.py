"""The encoder of the edits form, on top of a masked language model from Hugging Face."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

import torch
from torch import Tensor

from fairseq_gec.hub import fetch, load_pretrained
from fairseq_gec.models.inputs import Inputs
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.padding import pad
from fairseq_gec.network.pretrained import PretrainedReader
from fairseq_gec.plugin.edits_modules import EditsEncoder
from fairseq_gec.text.tokens import CACHED_WORDS, detokenize, plain

_MOST_TOKENS = 512
_SAMPLE = "Вчора, коли ми поверталися додому, пішов дощ. Автобус не пришёл — мы шли 5 км пешком!"


class PretrainedEncoder(EditsEncoder):
    def __init__(self, cfg: Any, dictionary: Any, vocabularies: Vocabularies) -> None:
        super().__init__(cfg, dictionary, vocabularies)
        name, self._vocabulary = fetch(cfg.pretrained_encoder), vocabularies.source
        self._tokenizer = load_pretrained("AutoTokenizer", name)
        layers = load_pretrained("AutoConfig", name).num_hidden_layers
        model = load_pretrained(
            "AutoModelForMaskedLM",
            name,
            dtype=torch.float32,
            num_hidden_layers=min(layers, cfg.pretrained_layers or layers),
        ).base_model
        self.reader = PretrainedReader(
            model,
            cfg.adapter_rank,
            cfg.unadapted_layers,
            cfg.encoder_embed_dim,
            cfg.pretrained_dropout,
        )
        self._tokens = lru_cache(CACHED_WORDS)(self._tokens_of)

    def inputs(self, sources: Sequence[Sequence[int]], device: torch.device) -> Sequence[Tensor]:
        """Ours, and then the reader's. Its closing token stands for our EOS."""
        tokenizer, rows, firsts, lasts = self._tokenizer, [], [], []
        opening, closing = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
        for source in sources:
            words = [opening, *map(self._tokens, self._vocabulary.group(source)), closing]
            ends = list(accumulate(map(len, words)))
            rows.append(list(chain(*words))[:_MOST_TOKENS])
            firsts.append(ends[:-1])
            lasts.append(ends[1:])
        tokens = pad(rows, device, tokenizer.pad_token_id)
        places = pad(firsts, device, 0), pad(lasts, device, 1) - 1
        read = tokens, tokens != tokenizer.pad_token_id
        return (
            *super().inputs(sources, device),
            *read,
            *(p.clamp(max=_MOST_TOKENS - 1) for p in places),
        )

    def encode(self, inputs: Sequence[Tensor], read: Tensor | None = None) -> list[Tensor]:
        own = len(Inputs._fields)
        return super().encode(inputs[:own], self.reader(*inputs[own:]))

    def quantize(self, for_training: bool) -> None:
        self.reader.quantize(torch.tensor(self._tokenizer.encode(_SAMPLE)), for_training)

    def _tokens_of(self, pieces: tuple[int, ...]) -> list[int]:
        """It learnt from text as people write it, with no space before a comma."""
        tokenizer, word = self._tokenizer, plain("".join(self._vocabulary.decode(pieces)))
        tokens = tokenizer.encode(f" {word}", add_special_tokens=False)
        if detokenize(f" {word}") == word:
            tokens = [token for token in tokens if tokenizer.decode(token).strip()]
        return list(tokens) or [tokenizer.unk_token_id]
