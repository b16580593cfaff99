"""fairseq's beam search over scripts, whose results are turned into distinct texts."""

from copy import deepcopy
from typing import Any

import torch
from fairseq.sequence_generator import SequenceGenerator

from fairseq_gec.errors import InputError
from fairseq_gec.network.decoder import SPARE_INSERTIONS
from fairseq_gec.network.padding import unpad
from fairseq_gec.text.script import DELETE, run_script
from fairseq_gec.text.vocabulary import EOS, Vocabulary


class EditsGenerator(SequenceGenerator):
    """Hypotheses are text, as in any fairseq task, and also hold `script` and `step_scores`."""

    def __init__(
        self, models: Any, dictionary: Any, vocabulary: Vocabulary, nbest: int, **options: Any
    ) -> None:
        steps = deepcopy(dictionary)
        steps.symbols = [*vocabulary.symbols, "<delete>", "<keep>"]
        options |= {
            # The decoder bounds a script's length, and a lower cap would leave it unfinished.
            "max_len_a": 2,
            "max_len_b": SPARE_INSERTIONS,
            "min_len": 0,
            "match_source_len": False,
            "no_repeat_ngram_size": 0,
            # Dividing by the length would reward needless steps.
            "normalize_scores": False,
            # Several scripts may spell one text.
            "beam_size": max(options["beam_size"], 2 * nbest - 1),
        }
        super().__init__(models, steps, **options)
        self._vocabulary = vocabulary

    @torch.no_grad()
    def generate(self, models: Any, sample: Any, **options: Any) -> list[list[dict[str, Any]]]:
        if options.get("prefix_tokens") is not None or options.get("constraints") is not None:
            raise InputError("--prefix-size and --constraints need a model of the text form.")
        sources = unpad(sample["net_input"]["src_tokens"])
        results = []
        for source, hypotheses in zip(sources, self._generate(sample), strict=True):
            distinct: dict[tuple[str, ...], dict[str, Any]] = {}
            for hypothesis in hypotheses:
                text = self._as_text(source, hypothesis)
                distinct.setdefault(tuple(self._vocabulary.decode(text["tokens"].tolist())), text)
            results.append(list(distinct.values()))
        return results

    def _as_text(self, source: list[int], hypothesis: dict[str, Any]) -> dict[str, Any]:
        steps, scores = hypothesis["tokens"], hypothesis["positional_scores"]
        steps = torch.where(steps < len(self._vocabulary), steps, steps - self.vocab_size)
        script = steps[:-1].tolist()
        # A deletion's score goes to the piece that follows it.
        totals = scores.cumsum(0)[steps != DELETE]
        return {
            **hypothesis,
            "tokens": steps.new_tensor([*run_script(source, script), EOS]),
            "positional_scores": totals.diff(prepend=totals.new_zeros(1)),
            "script": script,
            "step_scores": scores[:-1].tolist(),
        }
