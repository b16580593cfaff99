"""The models behind all the routes."""

import io
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from fairseq_gec.assessment.assessor import Assessor
from fairseq_gec.assessment.settings import parse_overrides
from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.checking.findings import Report, Request
from fairseq_gec.correction.checking.marking import corrected, marked
from fairseq_gec.correction.preferences import Preferences
from fairseq_gec.correction.threads import usable_cores
from fairseq_gec.documents.syntaxes import Document, is_word_file, syntax_of
from fairseq_gec.documents.word.reading import WordFile
from fairseq_gec.errors import InputError
from fairseq_gec.server.batching import LONG, Batcher
from fairseq_gec.server.refusal import check_length
from fairseq_gec.text.exercises import Exercise
from fairseq_gec.text.files import BYTE_ORDER_MARK, decode_lines

Assessed = tuple[Exercise | InputError, str | None, str]  # with its language, and that of reasons
_MOST_THREADS = 2  # Python's share of the work holds one lock
_WARM_UP = {"uk": "Я знаю що це пробллема.", "ru": "Я знаю что это пробллема."}


class Service:
    def __init__(self, checker: Checker) -> None:
        self.checker, self._batcher = checker, Batcher(min(usable_cores(), _MOST_THREADS))
        self._assessor = cache(self._assessor_of)
        for language in checker.languages:
            checker.check(_WARM_UP.get(language.code, "."), language=language.code)

    def preferences(self, dictionary: Iterable[str], ignore: Iterable[str]) -> Preferences:
        return self.checker.preferences.joined(Preferences.of(dictionary, ignore))

    async def check(self, requests: Sequence[Request]) -> list[Report]:
        check_length(size := sum(len(each.document.text) for each in requests))
        return await self._batcher.run(self.checker.reports, requests, size)

    async def correct_file(self, name: str, data: bytes, request: Request) -> tuple[bytes, Report]:
        """`request` has all but the document."""

        def work(_: Sequence[None]) -> list[tuple[bytes, Report]]:
            if is_word_file(name):
                file = WordFile(data)
                check_length(len(file.document.text))
                return [marked(self.checker, file, request)]
            check_length(len(whole := decoded(data, name)))
            text = whole.removeprefix(BYTE_ORDER_MARK)
            new, report = corrected(self.checker, Document.of(text, syntax_of(Path(name))), request)
            return [((whole[: len(whole) - len(text)] + new).encode(), report)]

        [result] = await self._batcher.run(work, [None], LONG + len(data) // 50)
        return result

    async def assess(self, items: Sequence[Assessed]) -> list[dict[str, Any]]:
        exercises = [each for each, *_ in items if isinstance(each, Exercise)]
        check_length(size := sum(len(each.text) + 10 * len(each.answers) for each in exercises))
        return await self._batcher.run(self._assessed, items, 4 * min(size, LONG * 10))

    def _assessed(self, items: Sequence[Assessed]) -> list[dict[str, Any]]:
        """A broken exercise gets its fault, and the others their verdicts."""
        results: list[dict[str, Any]] = [{} for _ in items]
        groups: dict[tuple[str, str], dict[int, Exercise]] = {}
        for i, (exercise, language, explain) in enumerate(items):
            if isinstance(exercise, InputError):
                results[i] = {"fault": str(exercise)}
            else:
                code = language or self.checker.language_of(
                    exercise.with_expected(exercise.answers)
                )
                groups.setdefault((code, explain), {})[i] = exercise
        for (code, explain), group in groups.items():
            found = self._assessor(code).assess_each(group.values(), explain=explain)
            for i, each in zip(group, found, strict=True):
                results[i] = (
                    {"fault": str(each)} if isinstance(each, InputError) else each.to_record()
                )
        return results

    def _assessor_of(self, code: str) -> Assessor:
        sentences = self.checker.finder(code).corrector.sentences
        return Assessor.of(sentences, self.checker.models[code][1], parse_overrides(())[0])


def decoded(data: bytes, name: str) -> str:
    return "".join(decode_lines(io.BytesIO(data), name))
