"""The edits form: an encoder-decoder Transformer that writes an edit script."""

import math
from dataclasses import make_dataclass
from typing import Any

import torch
from fairseq.models import FairseqEncoderDecoderModel, register_model
from torch import Tensor

from fairseq_gec.errors import InputError
from fairseq_gec.models.inputs import Inputs
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.padding import pad, unpad
from fairseq_gec.plugin.edits_config import SIZES, EditsConfig, PretrainedEditsConfig, option
from fairseq_gec.plugin.edits_modules import EditsDecoder, EditsEncoder
from fairseq_gec.plugin.form_labels import FormLabels
from fairseq_gec.plugin.pretrained_encoder import PretrainedEncoder
from fairseq_gec.text.script import KEEP, write_script
from fairseq_gec.text.vocabulary import EOS, PAD

_IMPOSSIBLE = -30.0


class EditsModel(FairseqEncoderDecoderModel):
    form = "edits"
    encoder_class: type[EditsEncoder] = EditsEncoder

    @classmethod
    def build_model(cls, cfg: EditsConfig, task: Any) -> EditsModel:
        if not hasattr(task, "vocabularies"):
            raise InputError("Models of the edits form need --task gec.")
        if not task.vocabularies.is_joined:
            raise InputError("The edits form needs data made with --joined-dictionary.")
        if cfg.encoder_embed_dim % (2 * cfg.encoder_attention_heads):
            raise InputError("--encoder-embed-dim must be a multiple of twice the number of heads.")
        if cfg.encoder_unit not in ("piece", "word"):
            raise InputError("--encoder-unit must be piece or word.")
        if cfg.encoder_unit == "word" and cfg.no_word_features:
            raise InputError("--no-word-features needs --encoder-unit piece.")
        has_words = cfg.encoder_unit == "word" and task.vocabularies.language.morphology
        if cfg.predict_forms and not has_words:
            raise InputError("--predict-forms needs --encoder-unit word, and language.morphology.")
        encoder = cls.encoder_class(cfg, task.source_dictionary, task.vocabularies)
        model = cls(encoder, EditsDecoder(cfg, encoder.pieces, dictionary=task.target_dictionary))
        model.form_labels = FormLabels(task.vocabularies) if cfg.predict_forms else None
        return model

    def forward(self, *args: Any, **kwargs: Any) -> tuple[Tensor, Any]:
        output, encoded = super().forward(*args, **kwargs)
        if kwargs.get("features_only"):
            return output, encoded
        # fairseq's label smoothing sums over all steps, the impossible ones too.
        return output.nan_to_num(nan=math.nan, neginf=_IMPOSSIBLE), None

    def training_sample(self, sample: dict[str, Any], vocabularies: Vocabularies) -> dict[str, Any]:
        """The same sample with scripts as its targets, `edited` [batch, steps] and all inputs."""
        net_input, device = sample["net_input"], sample["target"].device
        sources, targets = unpad(net_input["src_tokens"]), unpad(sample["target"])
        scripts = list(map(write_script, sources, targets, strict=True))
        target = pad([[*script, EOS] for script in scripts], device)
        previous = pad([[EOS, *script] for script in scripts], device) % self.decoder.step_count
        inputs = list(self.encoder.inputs(sources, device))
        prepared = {
            "net_input": {**net_input, "prev_output_tokens": previous, "inputs": inputs},
            "target": target % self.decoder.step_count,
            "edited": (target != KEEP) & (target != EOS) & (target != PAD),
            "ntokens": sum(len(script) + 1 for script in scripts),
        }
        if self.form_labels:
            words = Inputs(*inputs[: len(Inputs._fields)]).lemmas.size(1)
            prepared["forms"] = torch.from_numpy(self.form_labels(sources, targets, words)).to(
                device
            )
        return sample | prepared

    def losses(self, states: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        return self.decoder.losses(states, targets, smoothing)


@register_model("gec_edits_pretrained", dataclass=PretrainedEditsConfig)
class PretrainedEditsModel(EditsModel):
    encoder_class = PretrainedEncoder


def _register(name: str, defaults: dict[str, Any]) -> None:
    """Each size is a model of its own: `fairseq-hydra-train` ignores architectures' defaults."""
    options = EditsConfig.__dataclass_fields__
    fields = [
        (key, options[key].type, option(value, options[key].metadata["help"]))
        for key, value in defaults.items()
    ]
    config = make_dataclass(f"{name}_config", fields, bases=(EditsConfig,))
    # Resuming on several GPUs pickles the config, and pickle finds classes by name.
    config.__module__ = __name__
    globals()[config.__name__] = config
    register_model(name, dataclass=config)(type(name, (EditsModel,), {}))


for _name, _defaults in SIZES.items():
    _register(_name, _defaults)
