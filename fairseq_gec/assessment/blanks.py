"""An answer in its sentence, where the exercise's own text is fixed and only the answers vary."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from fairseq_gec.assessment.forms import Difference
from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.languages.language import Language
from fairseq_gec.text.exercises import Answer, Exercise
from fairseq_gec.text.sentences import split_sentences
from fairseq_gec.text.tokens import plain, tokenize

_REACH = 600  # characters on either side of an answer, in a sentence that runs on
_PARAGRAPH = 150  # characters on either side of its sentence
_PARTNER_WORDS = 2  # at most, between two answers that depend on each other
_WORD_BEFORE, _WORD_AFTER = regex.compile(r"(?r)[\p{L}\p{M}]+"), regex.compile(r"[\p{L}\p{M}]+")


class Sentence(NamedTuple):
    words: tuple[str, ...]
    start: int  # of the answer, in the words
    end: int


@dataclass(eq=False)
class Blank:
    answer: Answer
    given: str
    context: Context
    expected: str | None = None  # the nearest to the given answer, or else the model's own choice
    difference: Difference | None = None
    cause: Cause | None = None  # of the difference, read in the sentence
    is_flawed: bool = False  # wrong in any context

    def partners(self) -> list[Blank]:
        """The answers close by that shift in number or gender as this one does; it is one too."""
        shifts, text = self.difference.shifts if self.difference else frozenset(), self.context.text
        found = []
        for other in self.context.blanks:
            first, second = sorted((self.answer, other.answer), key=lambda answer: answer.start)
            is_close = (
                second.start - first.end < _REACH
                and len(text[first.end : second.start].split()) <= _PARTNER_WORDS
            )
            agrees = other.difference and other.difference.shifts & shifts and not other.is_flawed
            if other is self or (is_close and agrees):
                found.append(other)
        return found

    def with_rest_of_word(self, filling: str) -> str:
        text, answer = self.context.text, self.answer
        before = _WORD_BEFORE.match(text, max(answer.start - _REACH, 0), answer.start)
        after = _WORD_AFTER.match(text, answer.end)
        return f"{before[0] if before else ''}{filling}{after[0] if after else ''}"

    def sentence(self, fillings: Mapping[Blank, str] | None = None) -> Sentence:
        """With the learner's answers, but for those that `fillings` has another text for."""
        return self.context.sentence(self, fillings or {})


@dataclass(eq=False)
class Context:
    """The sentence or sentences in which some answers stand."""

    text: str
    start: int
    end: int
    language: Language
    fit: Callable[[Sentence], Sentence]  # cuts it down to what the model can read
    blanks: list[Blank] = field(default_factory=list)

    def paragraph(self) -> str:
        """The text close by, on the same line."""
        before = self.text[max(self.start - _PARAGRAPH, 0) : self.start].rpartition("\n")[2]
        return f"{before} {self.text[self.end : self.end + _PARAGRAPH].partition('\n')[0]}"

    def sentence(self, focus: Blank, fillings: Mapping[Blank, str]) -> Sentence:
        text, position, span = "", max(self.start, focus.answer.start - _REACH), (0, 0)
        limit = min(self.end, focus.answer.end + _REACH)
        for blank in self.blanks:
            if position <= blank.answer.start and blank.answer.end <= limit:
                text += self.text[position : blank.answer.start]
                filling, position = fillings.get(blank, blank.given), blank.answer.end
                if blank is focus:
                    span = len(text), len(text) + len(filling)
                text += filling
        tokens = [t for t in tokenize(text + self.text[position:limit]) if plain(t.text)]
        start = sum(token.end <= span[0] for token in tokens)
        end = sum(token.start < span[1] for token in tokens)
        words = tuple(self.language.folded(plain(token.text)) for token in tokens)
        return self.fit(Sentence(words, start, max(start, end)))


def find_blanks(
    exercise: Exercise, language: Language, fit: Callable[[Sentence], Sentence]
) -> list[Blank]:
    """One for each answer, in the exercise's order."""
    text, blanks = exercise.text, {}
    starts = [0, *_later_sentence_starts(text, language)]
    context = None
    for i, answer in sorted(
        enumerate(exercise.answers), key=lambda entry: (entry[1].start, entry[1].end)
    ):
        start = starts[bisect_right(starts, answer.start) - 1]
        end = [*starts, len(text)][bisect_left(starts, max(answer.end, start + 1))]
        if context is None or start >= context.end:
            context = Context(text, start, end, language, fit)
        context.end = max(context.end, end)
        blanks[i] = Blank(answer, exercise.given(answer), context)
        context.blanks.append(blanks[i])
    return [blanks[i] for i in range(len(blanks))]


def _later_sentence_starts(text: str, language: Language) -> Iterator[int]:
    sentences = split_sentences(text, tokenize(text), language.abbreviations)
    next(sentences, None)
    return (tokens[0].start for tokens in sentences)
