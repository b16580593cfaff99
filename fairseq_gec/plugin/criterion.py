"""Label-smoothed cross-entropy that weighs edits above copies (Junczys-Dowmunt et al. 2018)."""

import math
from dataclasses import dataclass, field
from typing import Any

from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor

from fairseq_gec.network.padding import Packing
from fairseq_gec.plugin.form_labels import form_loss
from fairseq_gec.plugin.teacher import Teacher


@dataclass
class EditWeightedConfig(FairseqDataclass):
    label_smoothing: float = field(default=0.0, metadata={"help": "0 means none"})
    edit_weight: float = field(
        default=1.0, metadata={"help": "weight of the steps that change the source; copies weigh 1"}
    )
    form_weight: float = field(default=2.0, metadata={"help": "weight of --predict-forms' loss"})
    teacher: str | None = field(
        default=None, metadata={"help": "a model folder or bundled name to distil from"}
    )
    teacher_weight: float = field(
        default=0.5, metadata={"help": "share of its probabilities in the labels"}
    )


@register_criterion("edit_weighted_cross_entropy", dataclass=EditWeightedConfig)
class EditWeightedCrossEntropy(FairseqCriterion):
    def __init__(
        self,
        task: Any,
        label_smoothing: float,
        edit_weight: float,
        form_weight: float,
        teacher: str | None = None,
        teacher_weight: float = 0.5,
    ) -> None:
        super().__init__(task)
        task.teacher = Teacher(teacher, task.vocabularies) if teacher else None
        self.teacher_weight = teacher_weight
        self.label_smoothing = label_smoothing
        self.edit_weight, self.form_weight = edit_weight, form_weight

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        states, extra = model(**sample["net_input"], features_only=True)
        steps = Packing(sample["target"].ne(self.padding_idx))
        states, targets, edited = map(steps.pack, (states, sample["target"], sample["edited"]))
        losses, nll = model.losses(states, targets, self.label_smoothing)
        loss = (losses.flatten() * (1 + (self.edit_weight - 1) * edited)).sum()
        of_forms = form_loss(extra["forms"], sample["forms"]) if "forms" in sample else loss * 0
        loss = loss + self.form_weight * of_forms
        if teacher := self.task.teacher:
            log_probs = model.decoder.output_layer(states)
            taught, taught_forms = teacher.losses(sample, steps, log_probs, extra.get("forms"))
            loss = loss.lerp(taught + self.form_weight * taught_forms, self.teacher_weight)
        log = {
            "form_loss": of_forms.detach(),
            "loss": loss.detach(),
            "nll_loss": nll.detach().sum(),
            "ntokens": sample["ntokens"],
            "nsentences": len(sample["target"]),
            "sample_size": sample["ntokens"],
        }
        return loss, sample["ntokens"], log

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[dict[str, Any]]) -> None:
        steps = float(sum(log.get("ntokens", 0) for log in logging_outputs))
        for name in ("loss", "nll_loss", "form_loss"):
            bits = float(sum(log.get(name, 0) for log in logging_outputs)) / math.log(2)
            metrics.log_scalar(name, bits / max(steps, 1), steps, round=4)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
