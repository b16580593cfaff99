"""The findings of one language's model in runs of prose."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from fairseq_gec.correction.checking.doubts import Doubt, Doubts
from fairseq_gec.correction.checking.finding import Finding
from fairseq_gec.correction.checking.spans import Span, in_document, replaced, spans_of
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.correction.preferences import Preferences, described
from fairseq_gec.correction.proofreading import Batch, Located, Run
from fairseq_gec.correction.roles import fitting
from fairseq_gec.correction.sources.source import DOUBTED, UNKNOWN
from fairseq_gec.documents.prose import Role
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.languages.explanations.cause import GROUP_OF
from fairseq_gec.languages.explanations.messages import messages_in
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.text.edits import Edit

_MOST_REPLACEMENTS = 5


@dataclass(frozen=True)
class Request:
    document: Document
    language: str | None = None  # None: each paragraph's own
    explain: str | None = None  # None: in the text's language
    preferences: Preferences = Preferences()  # noqa: RUF009 (it is frozen)
    sure_only: bool = False  # only what `correct` would change


@dataclass
class Report:
    findings: list[Finding]
    languages: list[str]  # of each sentence; one with no model was left alone


class Finder:
    def __init__(self, corrector: Corrector) -> None:
        self.corrector, self._doubts = corrector, Doubts(corrector.sentences)

    def add_to(
        self, reports: Sequence[Report], requests: Sequence[Request], runs: Iterable[Run]
    ) -> None:
        work = partial(self._of_batch, requests)
        for number, found in self.corrector.proofreading(False, 0).by_batch(work, runs):
            reports[number].findings += found.findings
            reports[number].languages += found.languages

    def _of_batch(self, requests: Sequence[Request], batch: Batch) -> list[tuple[int, Report]]:
        outcomes, sentences = batch
        reports = {each.document: Report([], []) for each in outcomes}
        for outcome in outcomes:
            reports[outcome.document].languages += outcome.languages
        found = self._doubts.of([each.read for each in sentences])
        for sentence, doubts in zip(sentences, found, strict=True):
            number = sentence.outcome.document
            if doubts := self._suited(sentence, doubts, requests[number]):
                reports[number].findings += self._findings(sentence, doubts, requests[number])
        return list(reports.items())

    def _suited(self, sentence: Located, doubts: list[Doubt], request: Request) -> list[Doubt]:
        doubts = [each for each in doubts if each.is_sure or not request.sure_only]
        if request.preferences:
            wants = partial(request.preferences.wants, self.corrector.causes, sentence.read)
            doubts = [each for each in doubts if wants(each.candidate)]
        if sentence.run.role is not Role.PARAGRAPH:
            doubts = [each for each in doubts if each.candidate.source != DOUBTED]
        if not doubts:
            return []
        edits, morphology = (
            [d.candidate.edit for d in doubts],
            morphology_of(self.corrector.language),
        )
        suited = set(fitting(edits, sentence.tokens, sentence.run, morphology))
        return [each for each in doubts if each.candidate.edit in suited]

    def _findings(
        self, sentence: Located, doubts: list[Doubt], request: Request
    ) -> Iterator[Finding]:
        edits, end = [each.candidate.edit for each in doubts], 0
        for span in spans_of(edits, sentence.tokens, sentence.run):
            own = [doubts[number] for number in span.edits]
            # Where two must share a span, a sure edit is not tied to a doubtful one.
            own = [each for each in own if each.is_sure] or own
            finding = self._finding(sentence, span, own, request)
            if finding and finding.start >= end:
                end = finding.end
                yield finding

    def _finding(
        self, sentence: Located, span: Span, doubts: list[Doubt], request: Request
    ) -> Finding | None:
        (run, tokens, read, _), document = sentence, request.document.text
        first = doubts[0].candidate
        edits = [each.candidate.edit for each in doubts]
        options = [edits, *([rival, *edits[1:]] for rival in self._rivals(sentence, doubts[0]))]
        placed = [in_document(each, tokens, run) for each in options]
        if not placed[0] and first.source not in (UNKNOWN, DOUBTED):
            return None
        start, end = run.span_in_document(tokens[span.start].start, tokens[span.end - 1].end)
        for parts in filter(None, placed):
            start, end = min(start, parts[0].start), max(end, parts[-1].end)
        replacements = dict.fromkeys(replaced(document, start, end, p) for p in placed if p)
        code = self.corrector.language.code
        cause, kind = described(self.corrector.causes, read, first)
        old = " ".join(read.tokens[first.edit.start : first.edit.end])
        messages = messages_in(request.explain or code)
        return Finding(
            start=start,
            end=end,
            text=document[start:end],
            replacements=list(replacements),
            rule=cause.rule,
            group=GROUP_OF[cause.rule],
            type=kind,
            message=messages.of(cause, old, first.edit.replacement.replace("‒", "—"), code),
            confidence=min(each.confidence for each in edits),
            is_sure=doubts[0].is_sure,
            language=code,
            sentence=run.span_in_document(tokens[0].start, tokens[-1].end),
        )

    def _rivals(self, sentence: Located, doubt: Doubt) -> list[Edit]:
        first, guards = doubt.candidate, self.corrector.sentences.guards
        edits = (first.edit._replace(replacement=each) for each in first.rivals)
        passed = guards.passed(sentence.read, [first._replace(edit=each) for each in edits])
        return passed[: _MOST_REPLACEMENTS - 1]
