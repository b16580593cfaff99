"""The options and the sizes of the edits form."""

from dataclasses import dataclass, field
from typing import Any

from fairseq.dataclass import FairseqDataclass


def option(default: Any, help_text: str) -> Any:
    return field(default=default, metadata={"help": help_text})


@dataclass
class EditsConfig(FairseqDataclass):
    encoder_embed_dim: int = option(192, "width of the encoder and the decoder")
    encoder_ffn_embed_dim: int = option(384, "width of their gated feed-forward blocks")
    encoder_attention_heads: int = option(6, "attention heads in both")
    encoder_layers: int = option(4, "encoder layers")
    decoder_layers: int = option(1, "decoder layers")
    dropout: float = option(0.0, "dropout probability")
    no_word_features: bool = option(False, "read the pieces alone")
    # Not a flag: fairseq turns a flag round for an architecture whose default is true.
    encoder_unit: str = option("piece", "what the encoder's layers run over: piece or word")
    lemma_buckets: int = option(0, "vectors that lemmas share by their hash; 0 means none")
    predict_forms: bool = option(False, "also learn which form belongs in each word's place")


@dataclass
class PretrainedEditsConfig(EditsConfig):
    pretrained_encoder: str = option(
        "FacebookAI/xlm-roberta-base", "a masked language model: a Hugging Face name, or a folder"
    )
    pretrained_layers: int = option(0, "its lowest so many layers are used; 0 means all")
    pretrained_dropout: float = option(0.0, "dropout probability in them")
    adapter_rank: int = option(16, "rank of what is learnt on top of it; 0 tunes its layers whole")
    edit_bias: float = option(0.0, "added to the log-odds of an edit in decoding")
    unadapted_layers: int = option(0, "its lowest layers that stay as they are, which saves time")
    encoder_embed_dim: int = option(256, "width of our layers above it, and of the decoder")
    encoder_ffn_embed_dim: int = option(512, "width of their gated feed-forward blocks")
    encoder_attention_heads: int = option(4, "attention heads in both")
    encoder_layers: int = option(2, "our layers above it")
    encoder_unit: str = option("word", "must be word")


SIZES: dict[str, dict[str, Any]] = {
    "gec_edits_tiny": {
        "encoder_embed_dim": 96,
        "encoder_ffn_embed_dim": 192,
        "encoder_attention_heads": 3,
        "encoder_layers": 2,
    },
    "gec_edits_small": {},
    "gec_edits_words": {
        "encoder_attention_heads": 3,
        "encoder_layers": 6,
        "encoder_unit": "word",
        "lemma_buckets": 8192,
    },
    "gec_edits_base": {
        "encoder_embed_dim": 512,
        "encoder_ffn_embed_dim": 1408,
        "encoder_attention_heads": 8,
        "encoder_layers": 8,
        "decoder_layers": 2,
        "dropout": 0.1,
    },
    "gec_edits_big": {
        "encoder_embed_dim": 1024,
        "encoder_ffn_embed_dim": 2816,
        "encoder_attention_heads": 16,
        "encoder_layers": 12,
        "decoder_layers": 2,
        "dropout": 0.1,
    },
}
