"""Assess learners' answers with a model or an ensemble."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from fairseq_gec.assessment import contrast, paper_rules
from fairseq_gec.assessment.blanks import Blank, Sentence, find_blanks
from fairseq_gec.assessment.calibration import Calibration
from fairseq_gec.assessment.forms import Forms
from fairseq_gec.assessment.grammar import Grammar
from fairseq_gec.assessment.language_check import language_fault
from fairseq_gec.assessment.opinion import Opinion
from fairseq_gec.assessment.plain_cases import settle
from fairseq_gec.assessment.reasons import explained
from fairseq_gec.assessment.rerankers import Reranker, load_reranker
from fairseq_gec.assessment.settings import AssessConfig, parse_overrides
from fairseq_gec.assessment.verdicts import AssessedAnswer, Assessment
from fairseq_gec.correction.sentences import Models, SentenceCorrector
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.models.files import CALIBRATION
from fairseq_gec.models.names import path_of
from fairseq_gec.text.exercises import Exercise

_MOST_SUGGESTIONS = 3
_DEFAULT_LANGUAGE = "ru"  # of a Hugging Face model that does not name its own


class Assessor:
    """Thread-safe: calls take turns."""

    def __init__(
        self,
        corrector: SentenceCorrector,
        config: AssessConfig,
        calibration: Calibration | None,
    ) -> None:
        self.corrector, self.config = corrector, config
        self.calibration = calibration
        self.forms = Forms(corrector.language, corrector.respelt)
        morphology = morphology_of(corrector.language)
        self._grammar = Grammar(corrector.language, morphology) if morphology else None
        self._lock = threading.Lock()

    @classmethod
    def load(cls, models: Models = "ru", overrides: Sequence[str] = ()) -> Assessor:
        """`models` are as for `Corrector`, and `overrides` those of the command: "rule=top3"."""
        config, settings = parse_overrides(overrides)
        corrector = SentenceCorrector.load(models, settings, Language.load(_DEFAULT_LANGUAGE))
        return cls.of(corrector, [models] if isinstance(models, str | Path) else models, config)

    @classmethod
    def of(
        cls, corrector: SentenceCorrector, names: Sequence[str | Path], config: AssessConfig
    ) -> Assessor:
        """For the named models, which are loaded already."""
        if config.calibration:
            return cls(corrector, config, CALIBRATION.read(Calibration, Path(config.calibration)))
        stored = CALIBRATION.find(Calibration, path_of(names[0]))  # it fits that model alone
        return cls(corrector, config, stored if len(names) == 1 else None)

    def fault(self, exercise: Exercise) -> str | None:
        """Why an exercise would be refused."""
        return language_fault(exercise, self.corrector.identifier)

    def assess(
        self, exercises: Iterable[Exercise | Mapping[str, Any]], rule: str | None = None
    ) -> list[Assessment]:
        """Exercises are `Exercise`s, or records like those of the command's JSON Lines."""
        rule = rule or self.config.rule
        return self.assess_by(exercises, [rule])[rule]

    def assess_each(
        self, exercises: Iterable[Exercise | Mapping[str, Any]], explain: str | None = None
    ) -> list[Assessment | InputError]:
        """As `assess`, but a broken exercise gets its error, and the others their verdicts."""
        checked, rule = list(map(self._checked, exercises)), self.config.rule
        sound = [each for each in checked if isinstance(each, Exercise)]
        found = iter(self._assessed(sound, [rule], explain or self.config.explain)[rule])
        return [each if isinstance(each, InputError) else next(found) for each in checked]

    def assess_by(
        self, exercises: Iterable[Exercise | Mapping[str, Any]], rules: Sequence[str]
    ) -> dict[str, list[Assessment]]:
        """By several rules, of which the paper's share one search."""
        sound = []
        for number, each in enumerate(map(self._checked, exercises), 1):
            if isinstance(each, InputError):
                raise InputError(f"Exercise {number}: {each}.") from each
            sound.append(each)
        return self._assessed(sound, rules, self.config.explain)

    def _checked(self, given: Exercise | Mapping[str, Any]) -> Exercise | InputError:
        try:
            exercise = given if isinstance(given, Exercise) else Exercise.from_record(given)
        except InputError as error:
            return error
        return InputError(fault) if (fault := self.fault(exercise)) else exercise

    def _assessed(
        self, exercises: Sequence[Exercise], rules: Sequence[str], explain: str
    ) -> dict[str, list[Assessment]]:
        for rule in rules:
            replace(self.config, rule=rule, explain=explain)
        with self._lock:
            blanks, settled = self.prepare(exercises)
            open_ = [blank for blank in chain(*blanks) if blank not in settled]
            results = {}
            for rule, opinions in self._opinions(open_, rules).items():
                found = settled | {
                    blank: self._verdict(blank, opinion)
                    for blank, opinion in zip(open_, opinions, strict=True)
                }
                results[rule] = [
                    Assessment(exercise, [explained(b, found[b], explain) for b in of_exercise])
                    for exercise, of_exercise in zip(exercises, blanks, strict=True)
                ]
            return results

    def prepare(
        self, exercises: Sequence[Exercise]
    ) -> tuple[list[list[Blank]], dict[Blank, AssessedAnswer]]:
        """Each exercise's blanks, and the verdicts that need no model."""
        blanks = [find_blanks(each, self.corrector.language, self._fit) for each in exercises]
        verdicts = {blank: settle(blank, self.forms) for blank in chain(*blanks)}
        settled = {blank: verdict for blank, verdict in verdicts.items() if verdict}
        # Where nothing is expected, the model's own next choice is what the answer must beat.
        unguided = [blank for blank in verdicts if blank.expected is None and blank not in settled]
        sentences = [blank.sentence() for blank in unguided]
        lists = paper_rules.hypotheses(self.corrector, sentences)
        for blank, sentence, options in zip(unguided, sentences, lists, strict=True):
            choices = (paper_rules.replacement(sentence, edits) for _, edits in options)
            if choice := next(filter(None, choices), None):
                blank.expected, blank.difference = (
                    choice,
                    self.forms.difference(blank.given, choice),
                )
        for blank in verdicts:
            if self._grammar and blank.difference and not blank.difference.is_other_word:
                blank.cause = self._grammar.read(blank)
        return blanks, settled

    def _fit(self, sentence: Sentence) -> Sentence:
        """As many words around the answer as every model reads in one go."""
        words, start, end = sentence
        for backend in self.corrector.backends:
            sizes = [
                0,
                *accumulate(len(backend.pieces(self.corrector.word(word))) for word in words),
            ]
            first, last = 0, len(words)
            while sizes[last] - sizes[first] > backend.max_pieces:
                if start - first > last - end:
                    first += 1
                else:
                    last -= 1
            words, start, end = words[first:last], max(start - first, 0), min(end, last) - first
        return Sentence(words, start, end)

    @cached_property
    def reranker(self) -> Reranker:
        return load_reranker(self.config.reranker)

    def _opinions(self, blanks: list[Blank], rules: Sequence[str]) -> dict[str, list[Opinion]]:
        opinions, lists = {}, None
        for rule in rules:
            if rule == "contrast":
                opinions[rule] = contrast.judge(
                    self.corrector, blanks, self.calibration, self.config
                )
                continue
            reranker = self.reranker if rule == "reranked" else None
            sentences = [blank.sentence() for blank in blanks]
            lists = lists or paper_rules.hypotheses(self.corrector, sentences)
            opinions[rule] = paper_rules.judge(rule, blanks, lists, reranker)
        return opinions

    def _verdict(self, blank: Blank, opinion: Opinion) -> AssessedAnswer:
        answer, difference = blank.answer, blank.difference
        if not opinion.is_error:
            is_kin = bool(answer.expected and difference and not difference.is_other_word)
            needs_review = opinion.is_doubtful or not is_kin
            return AssessedAnswer(answer, "alternative", opinion.p_error, needs_review)
        suggestions = dict.fromkeys(
            filter(None, (blank.expected, *answer.expected, *opinion.choices))
        )
        return AssessedAnswer(
            answer,
            "error",
            opinion.p_error,
            opinion.is_doubtful or not answer.expected,
            list(suggestions)[: max(_MOST_SUGGESTIONS, len(answer.expected))],
        )
