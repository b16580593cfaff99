"""Counts by error type, by operation and by the gold file's own tags."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.judgement import Judgement
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import AnnotatedSentence, corrections


@dataclass
class Breakdown:
    by_type: dict[str, Counts]
    by_operation: dict[str, Counts]
    by_gold_tag: dict[str, Counts]  # a false edit has no gold tag, so only recall is known

    def to_dict(self) -> dict[str, Any]:
        return {
            "by_type": {name: counts.to_dict() for name, counts in self.by_type.items()},
            "by_operation": {name: counts.to_dict() for name, counts in self.by_operation.items()},
            "by_gold_tag": {
                name: {"tp": counts.tp, "fn": counts.fn, "recall": counts.recall}
                for name, counts in self.by_gold_tag.items()
            },
        }


def of_types(
    gold: Sequence[AnnotatedSentence],
    judgements: Sequence[Judgement],
    types: ErrorTypes,
    names: Collection[str],
) -> list[Judgement]:
    """The judgements of the edits of some types alone, as for their intervals."""
    return [
        Judgement(
            [each for each in true if _type(types, sentence, each.edit) in names],
            [edit for edit in false if _type(types, sentence, edit) in names],
            [each for each in missed if _type(types, sentence, each.edit) in names],
        )
        for sentence, (true, false, missed) in zip(gold, judgements, strict=True)
    ]


def _type(types: ErrorTypes, sentence: AnnotatedSentence, edit: Edit) -> str:
    return types.of(" ".join(sentence.words[edit.start : edit.end]), corrections(edit)[0])


def break_down(
    gold: Sequence[AnnotatedSentence], judgements: Sequence[Judgement], types: ErrorTypes
) -> Breakdown:
    tallies: list[dict[str, Counter[str]]] = [defaultdict(Counter) for _ in range(3)]
    for sentence, (true, false, missed) in zip(gold, judgements, strict=True):
        for outcome, edits in (("tp", true), ("fp", [(e, "") for e in false]), ("fn", missed)):
            for edit, tag in edits:
                edit = edit._replace(replacement=corrections(edit)[0])
                names = _type(types, sentence, edit), edit.operation, tag
                for tally, name in zip(tallies, names, strict=True):
                    if name:
                        tally[name][outcome] += 1
    by_size = (sorted(tally.items(), key=lambda item: -item[1].total()) for tally in tallies)
    return Breakdown(*({name: Counts(**counts) for name, counts in each} for each in by_size))
