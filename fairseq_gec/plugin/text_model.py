"""The text form: fairseq's Transformer, whose decoder writes the corrected sentence."""

from typing import Any

from fairseq.criterions.label_smoothed_cross_entropy import label_smoothed_nll_loss
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerModel, transformer_vaswani_wmt_en_de_big
from torch import Tensor

from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.padding import pad, unpad
from fairseq_gec.text.alignment import differences


@register_model("gec_transformer")
class TextModel(TransformerModel):
    form = "text"

    def training_sample(self, sample: dict[str, Any], vocabularies: Vocabularies) -> dict[str, Any]:
        """Add `edited` [batch, steps]: the new pieces, and the piece that follows a deletion."""
        rows = []
        sources = unpad(sample["net_input"]["src_tokens"])
        for source, target in zip(sources, unpad(sample["target"]), strict=True):
            edited = [0] * (len(target) + 1)
            for _, _, start, end in differences(vocabularies.as_target(source), target):
                end = max(end, start + 1)
                edited[start:end] = [1] * (end - start)
            rows.append(edited)
        return {**sample, "edited": pad(rows, sample["target"].device, 0).bool()}

    def log_probs(self, states: Tensor) -> Tensor:
        """Decoder states [n, width] to [n, pieces]."""
        logits = self.decoder.output_layer(states[None])
        return self.get_normalized_probs((logits, None), log_probs=True)[0]

    def losses(self, states: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        """The smoothed loss and the negative log-likelihood of each step, both [n]."""
        return label_smoothed_nll_loss(self.log_probs(states), targets, smoothing, reduce=False)


@register_model_architecture("gec_transformer", "gec_transformer_big")
def gec_transformer_big(args: Any) -> None:
    """The paper's model: 6+6 layers, width 1024, three untied embedding matrices."""
    transformer_vaswani_wmt_en_de_big(args)


@register_model_architecture("gec_transformer", "gec_transformer_small")
def gec_transformer_small(args: Any) -> None:
    """A version for CPUs. Normalising first lets it train at a high rate."""
    sizes = {
        "embed_dim": 256,
        "ffn_embed_dim": 1024,
        "attention_heads": 4,
        "normalize_before": True,
    }
    defaults = {f"{side}_{key}": sizes[key] for side in ("encoder", "decoder") for key in sizes}
    defaults |= {"encoder_layers": 3, "decoder_layers": 2}
    for key, value in {**defaults, "dropout": 0.1}.items():
        setattr(args, key, getattr(args, key, value))
    args.share_decoder_input_output_embed = getattr(args, "share_decoder_input_output_embed", True)
    transformer_vaswani_wmt_en_de_big(args)
