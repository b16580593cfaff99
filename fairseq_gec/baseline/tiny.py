"""Untrained Hugging Face models with vocabularies of their own, which need no download."""

from pathlib import Path
from typing import Any

import torch

from fairseq_gec.hub import import_transformers
from fairseq_gec.text.vocabulary import SPECIALS, Vocabulary

_T5_SPECIALS = ("<pad>", "</s>", "<unk>")


def write_tiny_mt5(folder: Path, subwords: Path, sizes: dict[str, Any], prefix: str) -> None:
    transformers = import_transformers()
    symbols = Vocabulary.from_subwords(subwords).symbols[len(SPECIALS) :]
    pieces = [
        *_T5_SPECIALS,
        *(s for s in symbols if not s.startswith("<0x")),
        *prefix.replace(" ", ""),
    ]
    # With equal scores, a word is cut into the fewest pieces.
    vocabulary = [(piece, -1.0) for piece in dict.fromkeys(pieces)]
    tokenizer = transformers.T5Tokenizer(vocab=vocabulary, extra_ids=0)
    torch.manual_seed(1)
    model = transformers.MT5ForConditionalGeneration(
        transformers.MT5Config(vocab_size=len(tokenizer), **sizes)
    )
    _prime(model)
    for each in (model, tokenizer):
        each.save_pretrained(folder)


@torch.no_grad()
def _prime(model: Any) -> None:
    """From T5's own start, learning to copy would take all of a short training."""
    torch.nn.init.normal_(model.shared.weight, std=model.config.d_model**-0.5)
    for name, weight in model.named_parameters():
        if name.endswith((".o.weight", ".wo.weight")):
            weight *= 0.05  # so that the layers do not drown the embeddings
        elif "relative_attention_bias" in name:
            weight.diagonal(-1)[:2] = 6  # two heads look at the two pieces before


def write_tiny_encoder(folder: Path, seed: int = 1) -> Path:
    """Of XLM-R's class."""
    transformers = import_transformers()
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"▁,абвежиклнопрстушщьі"]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.XLMRobertaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=4, max_position_embeddings=514, **sizes
    )
    torch.manual_seed(seed)
    for each in (transformers.XLMRobertaForMaskedLM(config), tokenizer):
        each.save_pretrained(folder)
    return folder
