"""One hypothesis in the making: its steps so far, and its guess at the steps to come."""

from dataclasses import dataclass, field, replace
from typing import Self

from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.text.script import DELETE, KEEP
from fairseq_gec.text.vocabulary import EOS, Vocabulary

Option = tuple[float, int]  # a log-probability, and its step
_LOOKAHEAD = 8  # how far ahead in the source the text form's draft may resume


@dataclass
class ScriptDraft:
    """The edits form drafts KEEP to the end of the source."""

    source: list[int]
    number: int  # of the source in its batch
    slot: int  # in the cache
    steps: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    rivals: dict[int, list[Option]] = field(default_factory=dict)  # by position, for n-best lists
    pointer: int = 0

    def guess(self, length: int) -> list[int]:
        return [*[KEEP] * (len(self.source) - self.pointer), EOS][:length]

    def take(self, steps: list[int], log_probs: list[float]) -> None:
        self.steps += steps
        self.log_probs += log_probs
        self._move(steps)

    def _move(self, steps: list[int]) -> None:
        self.pointer += steps.count(KEEP) + steps.count(DELETE)

    def is_finished(self) -> bool:
        return self.steps[-1] == EOS

    def deviation(self, position: int, rival: Option, slot: int) -> Self:
        """The same up to `position`, where it takes a rival step. Its past has no rivals."""
        child = self._restarted(slot)
        child.take([*self.steps[:position], rival[1]], [*self.log_probs[:position], rival[0]])
        return child

    def _restarted(self, slot: int) -> Self:
        return replace(self, slot=slot, steps=[], log_probs=[], rivals={}, pointer=0)

    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.steps[:-1], self.log_probs[:-1], sum(self.log_probs))


@dataclass(kw_only=True)
class TextDraft(ScriptDraft):
    """The text form drafts the rest of the source. Only the speed depends on the pointer."""

    vocabulary: Vocabulary
    longest: int
    anchor: int = 0  # the pointer after the last piece that was guessed right

    def guess(self, length: int) -> list[int]:
        return [*self.source[self.pointer :], EOS][: min(length, self.longest - len(self.steps))]

    def _move(self, steps: list[int]) -> None:
        for step in steps:
            self._follow(step)

    def _follow(self, step: int) -> None:
        source, anchor, signs = self.source, self.anchor, self.vocabulary.signs
        if source[self.pointer : self.pointer + 1] == [step]:
            self.pointer = self.anchor = self.pointer + 1
        # A new comma is seldom a later comma of the source.
        elif step in (ahead := source[anchor : anchor + (2 if step in signs else _LOOKAHEAD)]):
            self.pointer = anchor + ahead.index(step) + 1
        elif not ahead or (step in signs) != (ahead[0] in signs):  # an insertion
            self.pointer = anchor
        else:  # a replacement, up to the end of the word
            self.pointer = anchor + len(self.vocabulary.group(source[anchor:][:_LOOKAHEAD])[0])

    def is_finished(self) -> bool:
        return self.steps[-1] == EOS or len(self.steps) >= self.longest

    def _restarted(self, slot: int) -> Self:
        return replace(super()._restarted(slot), anchor=0)

    def hypothesis(self) -> Hypothesis:
        score = sum(self.log_probs)
        if self.steps[-1] != EOS:  # the model ran on without an end, so the source stands
            return Hypothesis([KEEP] * len(self.source), [0.0] * len(self.source), score)
        return Hypothesis.from_text(self.source, self.steps[:-1], self.log_probs, score)
