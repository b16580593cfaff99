"""Check documents, each paragraph with the model of its language."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

from fairseq_gec.backends.loading import Name, by_language
from fairseq_gec.correction.checking.finding import Finding
from fairseq_gec.correction.checking.findings import Finder, Report, Request
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.correction.preferences import Preferences
from fairseq_gec.correction.proofreading import Run
from fairseq_gec.correction.sentences import Models, SentenceCorrector
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.errors import InputError
from fairseq_gec.languages.explanations.messages import check_message_language
from fairseq_gec.languages.identification import likeliest
from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import Settings

_DEFAULT_MODELS = ("uk", "ru")
_OPENING = 2000  # characters, which decide the language of a paragraph that shows none
_RUNS_AT_ONCE = 20_000


class Checker:
    """Thread-safe."""

    def __init__(
        self,
        models: dict[str, tuple[Language, list[Name]]],
        settings: Settings,
        preferences: Preferences,
    ) -> None:
        """`models` are by their language's code. Each is loaded when a text first needs it."""
        self.languages = [language for language, _ in models.values()]
        self.preferences, self.models, self._settings = preferences, models, settings
        self._lock = threading.Lock()
        self._finders: dict[str, Finder] = {}

    @classmethod
    def load(
        cls,
        models: Models | None = None,
        overrides: Sequence[str] = (),
        dictionary: Iterable[str] = (),
        ignore: Iterable[str] = (),
    ) -> Checker:
        """As `Corrector.load`, but the models may be for several languages. By default: uk, ru."""
        names = [models] if isinstance(models, str | Path) else models or _DEFAULT_MODELS
        preferences = Preferences.of(dictionary, ignore)
        return cls(by_language(names), Settings.parse(overrides), preferences)

    @overload
    def check(  # type: ignore[overload-overlap]
        self, texts: str, syntax: str = ..., explain: str | None = ..., language: str | None = ...
    ) -> list[Finding]: ...

    @overload
    def check(
        self,
        texts: Iterable[str],
        syntax: str = ...,
        explain: str | None = ...,
        language: str | None = ...,
    ) -> list[list[Finding]]: ...

    def check(
        self,
        texts: str | Iterable[str],
        syntax: str = "text",
        explain: str | None = None,
        language: str | None = None,
    ) -> list[Finding] | list[list[Finding]]:
        """The findings in each document, in order. `explain` is the language of their messages."""
        if isinstance(texts, str):
            return self.check([texts], syntax, explain, language)[0]
        documents = (Document.of(text, syntax) for text in texts)
        requests = [Request(each, language, explain, self.preferences) for each in documents]
        return [report.findings for report in self.reports(requests)]

    def reports(self, requests: Sequence[Request]) -> list[Report]:
        reports = [Report([], []) for _ in requests]
        waiting: dict[str, list[Run]] = defaultdict(list)
        for number, request in enumerate(requests):
            check_message_language(request.explain)
            code = request.language or self.language_of(request.document.text[:_OPENING])
            for run in request.document.read(self.finder(code).corrector.wrapping):
                code = request.language or self.language_of(run.text, code)
                waiting[code].append((number, run))
                if len(waiting[code]) == _RUNS_AT_ONCE:
                    self.finder(code).add_to(reports, requests, waiting.pop(code))
        for code, runs in waiting.items():
            self.finder(code).add_to(reports, requests, runs)
        for report in reports:
            report.findings.sort(key=lambda each: each.start)
        return reports

    def language_of(self, text: str, default: str | None = None) -> str:
        """Among those of the models."""
        return likeliest(text, self.languages) or default or self.languages[0].code

    def finder(self, code: str) -> Finder:
        if code not in self.models:
            raise InputError(f"No model is for {code!r}: choose {', '.join(self.models)}.")
        with self._lock:
            if code not in self._finders:
                sentences = SentenceCorrector.load(self.models[code][1], self._settings)
                self._finders[code] = Finder(Corrector(sentences, self._settings))
            return self._finders[code]
