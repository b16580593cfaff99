"""From runs of prose, through their sentences, to edits of the documents that hold them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_gec.backends.backend import Scored
from fairseq_gec.correction.roles import fitting
from fairseq_gec.correction.sentences import SentenceCorrector, Wanted
from fairseq_gec.correction.sources.source import Sentence
from fairseq_gec.correction.threads import in_threads, usable_cores
from fairseq_gec.documents.literals import as_read
from fairseq_gec.documents.prose import Prose
from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.spacing import place_edits
from fairseq_gec.text.tokenizers import Tokenizer
from fairseq_gec.text.tokens import Token, split_on_spaces

Run = tuple[int, Prose]  # with the number of its document
TypedEdit = tuple[Edit, str]
_BATCH_CHARACTERS = 60_000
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


class Located(NamedTuple):
    """A sentence in its run."""

    run: Prose
    tokens: list[Token]
    read: Sentence
    outcome: Outcome


Batch = tuple[list[Outcome], list[Located]]


@dataclass
class Proofreading:
    """One call's way through its documents."""

    corrector: SentenceCorrector
    tokenizer: Tokenizer | None  # None, for text that is tokenised already
    types: ErrorTypes
    nbest: int = 0
    encoding: str = "utf-8"  # which every edit must fit
    is_wanted: Wanted | None = None
    _last_language: dict[int, str] = field(default_factory=dict)  # of a document, if it is foreign

    def outcomes(self, runs: Iterable[Run]) -> Iterator[Outcome]:
        return self.by_batch(self._corrected, runs)

    def by_batch[Result](
        self, work: Callable[[Batch], list[Result]], runs: Iterable[Run]
    ) -> Iterator[Result]:
        """In order. Where a model takes one core, batches run side by side."""
        workers = (
            usable_cores() if all(b.is_single_threaded for b in self.corrector.backends) else 1
        )
        for results in in_threads(work, map(self._read, _batches(runs)), workers):
            yield from results

    def _read(self, batch: list[Run]) -> Batch:
        """The sentences in the models' language. The language of each is noted in its outcome."""
        outcomes = [Outcome(document, run.pieces[0].before) for document, run in batch]
        texts, own = [run.text for _, run in batch], []
        split = (
            self.tokenizer.sentences(texts)
            if self.tokenizer
            else [[split_on_spaces(text)] for text in texts]
        )
        for (_, run), sentences, outcome in zip(batch, split, outcomes, strict=True):
            for tokens in sentences:
                read = self.corrector.read(as_read(tokens, run.literals))
                if code := self._language_of(read.words, outcome.document):
                    outcome.languages.append(code)
                if code == self.corrector.language.code:
                    own.append(Located(run, tokens, read, outcome))
        return outcomes, own

    def _language_of(self, words: Sequence[str], document: int) -> str | None:
        identifier, before = self.corrector.identifier, self._last_language.get(document)
        code = identifier.language_of(words)
        if code == identifier.language.code and before and identifier.reads_as(words, before):
            return before
        if code and self.tokenizer:
            self._last_language = {} if code == identifier.language.code else {document: code}
        return code

    def _corrected(self, batch: Batch) -> list[Outcome]:
        outcomes, sentences = batch
        read = [sentence.read for sentence in sentences]
        for sentence, edits in zip(
            sentences, self.corrector.edits(read, self.is_wanted), strict=True
        ):
            sentence.outcome.edits += self._placed(sentence, edits)
        lists = self.corrector.options(read, self.nbest) if self.nbest else ()
        for sentence, options in zip(sentences, lists, strict=False):
            placed = ((score, self._placed(sentence, edits)) for score, edits in options)
            sentence.outcome.options.append([Scored(s, [e for e, _ in p]) for s, p in placed])
        return outcomes

    def _placed(self, sentence: Located, edits: list[Edit]) -> list[TypedEdit]:
        if not edits:
            return []
        run, tokens, encoding = sentence.run, sentence.tokens, self.encoding
        if self.tokenizer:
            edits = fitting(edits, tokens, run, morphology_of(self.corrector.language))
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
