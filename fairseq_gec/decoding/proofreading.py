"""From runs of prose, through their sentences, to edits of the documents that hold them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_gec.decoding.committee import Committee
from fairseq_gec.decoding.roles import fitting
from fairseq_gec.decoding.voter import Scored
from fairseq_gec.documents.literals import as_read
from fairseq_gec.documents.prose import Prose
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.scoring.error_types import ErrorTypes
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.spacing import place_edits
from fairseq_gec.text.tokenizers import Tokenizer
from fairseq_gec.text.tokens import Token, split_on_spaces

Run = tuple[int, Prose]  # with the number of its document
TypedEdit = tuple[Edit, str]
_BATCH_CHARACTERS = 300_000
_RUN_CHARACTERS = 20  # what a run costs beside its text


@dataclass(slots=True)
class Outcome:
    """Of one run, with offsets in its document."""

    document: int
    start: int
    edits: list[TypedEdit] = field(default_factory=list)
    options: list[list[Scored]] = field(
        default_factory=list
    )  # for each sentence, with n-best lists
    languages: list[str] = field(default_factory=list)


class _Sentence(NamedTuple):
    run: Prose
    tokens: list[Token]
    words: list[str]  # as the models are shown them
    outcome: Outcome


@dataclass
class Proofreading:
    """One call's way through its documents."""

    committee: Committee
    tokenizer: Tokenizer | None  # None, for text that is tokenised already
    types: ErrorTypes
    nbest: int = 0
    encoding: str = "utf-8"  # which every edit must fit
    _last_language: tuple[int, str | None] = (-1, None)  # with its document

    def outcomes(self, runs: Iterable[Run]) -> Iterator[Outcome]:
        for batch in _batches(runs):
            outcomes = [Outcome(document, run.pieces[0].before) for document, run in batch]
            sentences = list(self._own_sentences([run for _, run in batch], outcomes))
            words = [sentence.words for sentence in sentences]
            for sentence, edits in zip(sentences, self.committee.best(words), strict=True):
                sentence.outcome.edits += self._placed(sentence, edits)
            lists = self.committee.nbest(words, self.nbest) if self.nbest else ()
            for sentence, options in zip(sentences, lists, strict=False):
                placed = ((score, self._placed(sentence, edits)) for score, edits in options)
                sentence.outcome.options.append([Scored(s, [e for e, _ in p]) for s, p in placed])
            yield from outcomes

    def _own_sentences(self, runs: list[Prose], outcomes: list[Outcome]) -> Iterator[_Sentence]:
        """Those in the models' language. The language of each is noted in its outcome."""
        texts = [run.text for run in runs]
        split = (
            self.tokenizer.sentences(texts)
            if self.tokenizer
            else [[split_on_spaces(text)] for text in texts]
        )
        for run, sentences, outcome in zip(runs, split, outcomes, strict=True):
            for tokens in sentences:
                words = as_read(tokens, run.literals)
                document, before = self._last_language
                goes_on = self.tokenizer and document == outcome.document
                code = self.committee.voters[0].chunker.language_of(
                    words, before if goes_on else None
                )
                if code:
                    outcome.languages.append(code)
                    self._last_language = outcome.document, code
                if code in (None, self.committee.language.code):
                    yield _Sentence(run, tokens, words, outcome)

    def _placed(self, sentence: _Sentence, edits: list[Edit]) -> list[TypedEdit]:
        if not edits:
            return []
        run, tokens, encoding = sentence.run, sentence.tokens, self.encoding
        if self.tokenizer:
            edits = fitting(edits, tokens, run, morphology_of(self.committee.language))
        spaced = [
            edit
            for edit in place_edits(run.text, tokens, edits, self.tokenizer is None)
            if edit.replacement.encode(encoding, "ignore").decode(encoding) == edit.replacement
        ]
        return [
            (part, self.types.of(run.text[edit.start : edit.end], edit.replacement))
            for edit, parts in run.place(spaced)
            for part in parts
        ]


def _batches(runs: Iterable[Run]) -> Iterator[list[Run]]:
    batch: list[Run] = []
    size = 0
    for document, run in runs:
        batch.append((document, run))
        if (size := size + len(run.text) + _RUN_CHARACTERS) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
