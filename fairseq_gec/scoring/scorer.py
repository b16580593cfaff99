"""Scores of systems against one gold file."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from rapidfuzz.distance import LCSseq

from fairseq_gec import __version__
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.languages.language import Language
from fairseq_gec.scoring import maxmatch, significance
from fairseq_gec.scoring.breakdown import Breakdown, break_down
from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.judgement import Judgement, total
from fairseq_gec.scoring.systems import System, checked, read_system
from fairseq_gec.text.m2 import AnnotatedSentence, format_m2, read_m2
from fairseq_gec.text.tokens import composed

THRESHOLDS = [step / 20 for step in range(20)]
MAX_WORDS = 1000  # in a sentence; both metrics take time and memory in its square
MAX_CHANGED = 120  # of those; ERRANT takes time in about the fourth power of this


@dataclass(frozen=True)
class Score(Counts):
    name: str = ""
    signature: str = ""
    judgements: Sequence[Judgement] = field(default=(), repr=False)  # one for each sentence
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # 95%, by measure
    p_value: float | None = None  # against the first system
    reference_in_top: list[float] | None = None  # for n = 1, 2, ...

    def to_dict(self) -> dict[str, Any]:
        return {
            "hypothesis": self.name,
            **super().to_dict(),
            "intervals": self.intervals,
            "p_value": self.p_value,
            "reference_in_top": self.reference_in_top,
            "signature": self.signature,
        }


class Scorer:
    def __init__(
        self,
        gold: str | Path | Sequence[AnnotatedSentence],
        metric: str = "errant",
        detection: bool = False,
        spacy_model: str | None = None,
        language: Language | str | None = None,
    ) -> None:
        """`gold` is an M2 file. `language` is for error types; the gold's letters suggest it."""
        if metric not in ("errant", "m2"):
            raise InputError(f"Unknown metric {metric}: choose errant or m2.")
        if metric == "m2" and (detection or spacy_model):
            raise InputError("Detection and spaCy models belong to the errant metric.")
        self.gold = read_m2(Path(gold)) if isinstance(gold, str | Path) else gold
        self._language = Language.load(language) if isinstance(language, str) else language
        self._judge: Callable[..., list[Judgement]] = maxmatch.judge
        settings = ["metric:m2", "unchanged:2"]
        if metric == "errant":  # imported here, because it brings in spaCy
            require_extra("score", "Scoring by ERRANT")
            from errant import __version__ as errant_version

            from fairseq_gec.scoring import errant, tagging

            tagger = tagging.spacy_tagger(spacy_model) if spacy_model else tagging.BUILT_IN
            self._judge = partial(errant.judge, detection=detection, tagger=tagger)
            span = "detection" if detection else "correction"
            settings = [f"metric:errant-{errant_version}", f"span:{span}", f"tags:{tagger.name}"]
        text = "\n".join(line for sentence in self.gold for line in format_m2(sentence))
        settings += [
            f"refs:{max((len(sentence.annotators) for sentence in self.gold), default=0) or 1}",
            f"gold:{hashlib.sha256(text.encode()).hexdigest()[:8]}",
            f"bootstrap:{significance.SAMPLES}",
            f"version:{__version__}",
        ]
        self.signature = "|".join(settings)

    @cached_property
    def language(self) -> Language:
        return self._language or Language.guess(w for each in self.gold[:2000] for w in each.words)

    @cached_property
    def types(self) -> ErrorTypes:
        return ErrorTypes(self.language)

    def read(self, output: str | Path | Sequence[str], raw: bool = False) -> System:
        """A file or a list of sentences, checked against the gold. `raw` ones are tokenised."""
        if isinstance(output, str | Path):
            system = read_system(Path(output), len(self.gold))
        else:
            system = System("hypotheses", list(output))
        return checked(self.gold, system, raw)

    def score(self, output: str | Path | Sequence[str] | System) -> Score:
        return self.compare([output])[0]

    def compare(self, outputs: Sequence[str | Path | Sequence[str] | System]) -> list[Score]:
        """One score for each output. All but the first are tested against the first."""
        systems = [each if isinstance(each, System) else self.read(each) for each in outputs]
        scores: list[Score] = []
        for system in systems:
            judgements = self._judgements(system.name, system.hypotheses)
            counts = total(judgements)
            score = Score(
                *(counts.tp, counts.fp, counts.fn),
                name=system.name,
                signature=self.signature,
                judgements=judgements,
                intervals=significance.confidence_intervals(judgements),
                p_value=significance.p_value(scores[0].judgements, judgements) if scores else None,
                reference_in_top=self._reference_in_top(system.nbest) if system.nbest else None,
            )
            scores.append(score)
        return scores

    def breakdown(self, score: Score) -> Breakdown:
        return break_down(self.gold, score.judgements, self.types)

    def curve(self, system: System) -> dict[float, Counts]:
        """The counts at each edit threshold, for a system whose edits have confidences."""
        if system.at_threshold is None:
            return {}
        return {t: total(self._judgements(system.name, system.at_threshold(t))) for t in THRESHOLDS}

    def _judgements(self, name: str, hypotheses: Sequence[str]) -> list[Judgement]:
        split = [composed(hypothesis).split() for hypothesis in hypotheses]
        for number, (sentence, words) in enumerate(zip(self.gold, split, strict=True), 1):
            if max(len(words), len(sentence.words)) > MAX_WORDS and words != sentence.words:
                raise InputError(
                    f"{name}, line {number} or its source has over {MAX_WORDS} tokens."
                )
            changed = len(sentence.words) - LCSseq.similarity(sentence.words, words)
            if changed > MAX_CHANGED and self._judge is not maxmatch.judge:
                raise InputError(f"{name}, line {number} changes over {MAX_CHANGED} tokens.")
        return self._judge(self.gold, split)

    def _reference_in_top(self, nbest: list[list[str]]) -> list[float]:
        depth = max(map(len, nbest))
        ranks = []
        for sentence, hypotheses in zip(self.gold, nbest, strict=True):
            references = sentence.references()
            hits = (n for n, each in enumerate(hypotheses) if each.split() in references)
            ranks.append(next(hits, depth))
        return [sum(rank <= n for rank in ranks) / len(ranks) for n in range(depth)]
