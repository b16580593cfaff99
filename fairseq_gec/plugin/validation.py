"""Validation by edit F0.5, counted by the project's scorer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fairseq.logging import metrics

from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.edits_form import EditsNetwork
from fairseq_gec.network.padding import unpad
from fairseq_gec.network.text_form import TextPasses
from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.judgement import total
from fairseq_gec.search.drafting import Drafter, Models
from fairseq_gec.search.passes import EditsPasses
from fairseq_gec.text.script import run_script

# An untrained model departs from the draft at every step. After this many passes it copies.
_MAX_PASSES = 24


def drafting_models(models: Sequence[Any], vocabularies: Vocabularies) -> Models:
    if models[0].form == "edits":
        networks = map(EditsNetwork, models)
        return Models([partial(EditsPasses, each) for each in networks], vocabularies, "edits")
    readers: list[Any] = [partial(TextPasses, model) for model in models]
    return Models(readers, vocabularies, "text", min(min(each.max_positions()) for each in models))


def count_edits(model: Any, vocabularies: Vocabularies, sample: dict[str, Any]) -> dict[str, int]:
    from fairseq_gec.scoring.errant import annotate, judge  # decoding should not wait for spaCy

    sources = unpad(sample["net_input"]["src_tokens"])
    hypotheses = Drafter(drafting_models([model], vocabularies), sources).best(_MAX_PASSES)
    gold, outputs = [], []
    for source, hypothesis, target in zip(
        map(vocabularies.as_target, sources), hypotheses, unpad(sample["target"]), strict=True
    ):
        gold.append(
            annotate(vocabularies.target.decode(source), [vocabularies.target.decode(target)])
        )
        outputs.append(vocabularies.target.decode(run_script(source, hypothesis.script)))
    counts = total(judge(gold, outputs))
    return {"_tp": counts.tp, "_fp": counts.fp, "_fn": counts.fn}


def log_scores(logging_outputs: list[dict[str, Any]]) -> None:
    if not any("_tp" in log for log in logging_outputs):
        return
    keys = ("_tp", "_fp", "_fn")
    for key in keys:
        metrics.log_scalar_sum(key, int(sum(log.get(key, 0) for log in logging_outputs)))
    for name in ("precision", "recall", "f05"):

        def percent(meters: Any, name: str = name) -> float:
            return round(100 * getattr(Counts(*(meters[key].sum for key in keys)), name), 2)

        metrics.log_derived(name, percent)
