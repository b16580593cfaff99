"""A narrow Transformer at a multiple of its width, with the same logits.

Its channels are repeated, so it takes the time of a large model and corrects like the narrow one.
"""

from dataclasses import replace

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.plugin.architectures import build_model

_SIZES = ("embed_dim", "attention_heads", "input_dim", "output_dim")


def widen(ensemble: Ensemble, times: int) -> Ensemble:
    """For models like conf/model/transformer_narrow.yaml: tied, unscaled and normalising first."""
    architectures = [
        {
            key: times * value if key.endswith(_SIZES) else value
            for key, value in each.architecture.items()
        }
        for each in ensemble.stored
    ]
    models = [build_model(each, ensemble.vocabularies).eval() for each in architectures]
    for narrow, wide in zip(ensemble.models, models, strict=True):
        weights = dict(wide.named_parameters())
        for name, weight in narrow.named_parameters():
            repeats = [
                new // old for new, old in zip(weights[name].shape, weight.shape, strict=True)
            ]
            # A matrix sums over `times` copies of its input. The output's is the tied embedding,
            # so the norm before it shrinks instead.
            is_summed = (weight.ndim == 2 and "embed" not in name) or name.startswith(
                "decoder.layer_norm"
            )
            weights[name].data = weight.data.repeat(*repeats) / (times if is_summed else 1)
    return Ensemble(models, [replace(ensemble.stored[0], architecture=a) for a in architectures])
