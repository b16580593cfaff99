"""Correct texts with a model or an ensemble."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import overload

from fairseq_gec.correction.correction import Alternative, Correction
from fairseq_gec.correction.nbest import best_combinations
from fairseq_gec.correction.preferences import Preferences
from fairseq_gec.correction.proofreading import Outcome, Proofreading, Run, TypedEdit
from fairseq_gec.correction.sentences import Models, SentenceCorrector
from fairseq_gec.documents.prose import Prose
from fairseq_gec.documents.syntaxes import Reader, check_size, new_reader
from fairseq_gec.documents.wrapping import Wrapping
from fairseq_gec.errors import InputError
from fairseq_gec.languages.explanations.causes import Causes
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.models.settings import MAX_BEAM, Settings
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import apply_to_text, shifted
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation
from fairseq_gec.text.sentences import split_lines
from fairseq_gec.text.tokenizers import build_tokenizer
from fairseq_gec.text.tokens import split_on_spaces


class Corrector:
    def __init__(
        self,
        sentences: SentenceCorrector,
        settings: Settings,
        preferences: Preferences | None = None,
    ) -> None:
        self.sentences, self.config = sentences, replace(settings, decode=sentences.config)
        self.language = language = sentences.language
        self._tokenizer = build_tokenizer(settings.tokenizer, language.code, language.abbreviations)
        self.causes, morphology = Causes(language), morphology_of(language)
        self._preferences = preferences or Preferences()
        may_open = morphology.may_open_sentence if morphology else lambda _: True
        self.wrapping = Wrapping(frozenset(language.abbreviations), may_open)

    @classmethod
    def load(
        cls,
        models: Models = "uk",
        overrides: Sequence[str] = (),
        dictionary: Iterable[str] = (),
        ignore: Iterable[str] = (),
    ) -> Corrector:
        """Load bundled models, model folders, checkpoints or Hugging Face models.

        `overrides` are those of the command line, such as "decode.threshold=0.7". The words of
        `dictionary` are right in all their forms. `ignore` names rules or types of error.
        """
        settings, preferences = Settings.parse(overrides), Preferences.of(dictionary, ignore)
        return cls(SentenceCorrector.load(models, settings), settings, preferences)

    @overload
    def correct(  # type: ignore[overload-overlap]
        self, texts: str, tokenized: bool = ..., nbest: int = ..., syntax: str = ...
    ) -> Correction: ...

    @overload
    def correct(
        self, texts: Iterable[str], tokenized: bool = ..., nbest: int = ..., syntax: str = ...
    ) -> list[Correction]: ...

    def correct(
        self,
        texts: str | Iterable[str],
        tokenized: bool = False,
        nbest: int = 0,
        syntax: str = "text",
    ) -> Correction | list[Correction]:
        """One correction for each text, which is a whole document of any length."""
        if isinstance(texts, str):
            return self.correct([texts], tokenized, nbest, syntax)[0]
        if not 0 <= nbest <= MAX_BEAM:
            raise InputError(f"An n-best list holds at most {MAX_BEAM} hypotheses.")
        texts = list(texts)
        check_size(max(map(len, texts), default=0), syntax)

        def runs() -> Iterator[Run]:
            for number, text in enumerate(texts):
                read = new_reader(syntax, self.wrapping)
                yield from zip(repeat(number), [Prose.verbatim(text)] if tokenized else read(text))

        outcomes: list[list[Outcome]] = [[] for _ in texts]
        for outcome in self.proofreading(tokenized, nbest).outcomes(runs()):
            outcomes[outcome.document].append(outcome)
        return [
            _correction(text, 0, [e for each in found for e in each.edits], found, nbest)
            for text, found in zip(texts, outcomes, strict=True)
        ]

    def correct_lines(
        self, parts: Iterable[str], syntax: str, tokenized: bool, nbest: int, encoding: str
    ) -> Iterator[tuple[Correction, str]]:
        """Each line of a document and its end, as the parts arrive. Edits fit the `encoding`."""
        read: Reader = _tokenized_lines if tokenized else new_reader(syntax, self.wrapping)
        proofreading = self.proofreading(tokenized, nbest, encoding)
        for part in parts:
            outcomes = proofreading.outcomes(zip(repeat(0), read(part)))
            upcoming, edits = next(outcomes, None), deque[TypedEdit]()
            for start, line in split_lines(part):
                end, begun = start + len(line), []
                while upcoming and upcoming.start <= end:
                    begun.append(upcoming)
                    edits += upcoming.edits
                    upcoming = next(outcomes, None)
                own = []
                while edits and edits[0][0].start <= end:
                    own.append(edits.popleft())
                ending = "\r\n" if part.startswith("\r\n", end) else part[end : end + 1]
                yield _correction(line, start, own, begun, nbest), ending

    def annotated(self, correction: Correction, tokenized: bool) -> AnnotatedSentence:
        """A correction in tokens. M2 counts them by spaces, so none may hold one."""
        split = split_on_spaces if tokenized else self._tokenizer.tokens
        old, new = (
            ["_".join(token.text.split()) for token in split(text)]
            for text in (correction.source, correction.corrected)
        )
        edits = [
            Annotation(edit, self.causes.types.of_edit(old, edit)) for edit in word_edits(old, new)
        ]
        return AnnotatedSentence(old, {0: edits})

    def proofreading(self, tokenized: bool, nbest: int, encoding: str = "utf-8") -> Proofreading:
        tokenizer = None if tokenized else self._tokenizer
        is_wanted = partial(self._preferences.wants, self.causes) if self._preferences else None
        return Proofreading(
            self.sentences, tokenizer, self.causes.types, nbest, encoding, is_wanted
        )


def _tokenized_lines(part: str) -> Iterator[Prose]:
    return (Prose.verbatim(line, start) for start, line in split_lines(part))


def _correction(
    text: str, start: int, typed: list[TypedEdit], outcomes: list[Outcome], nbest: int
) -> Correction:
    """`start` is the offset of the text in its document."""
    edits = shifted((edit for edit, _ in typed), -start)
    alternatives: dict[str, float] = {}
    if nbest:
        for score, each in best_combinations(chain(*(each.options for each in outcomes)), nbest):
            alternatives.setdefault(apply_to_text(text, shifted(each, -start)), score)
    return Correction(
        source=text,
        corrected=apply_to_text(text, edits),
        edits=edits,
        types=[kind for _, kind in typed],
        nbest=[Alternative(*entry) for entry in alternatives.items()],
        languages=[code for each in outcomes for code in each.languages],
    )
