"""Our own JSON API, under /v1."""

import io
import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fairseq_gec.assessment.formats import marks_sheet
from fairseq_gec.correction.checking import findings
from fairseq_gec.correction.checking.marking import applied
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.errors import InputError
from fairseq_gec.server.refusal import check_length
from fairseq_gec.server.service import Service, decoded
from fairseq_gec.text.exercise_files import read_rows
from fairseq_gec.text.exercises import Exercise
from fairseq_gec.text.files import BYTE_ORDER_MARK

Explain = Literal["en", "uk", "ru"]
_MOST_ITEMS = 20_000
_FILE = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}


class Texts(BaseModel):
    texts: list[str] = Field(max_length=_MOST_ITEMS, description="each is a whole document")
    syntax: Literal["text", "lines", "markdown", "html", "subtitles"] = "text"
    language: str | None = Field(None, description="by default, each paragraph's own")
    explain: Explain | None = Field(None, description="by default, in the text's language")
    dictionary: list[str] = Field([], max_length=_MOST_ITEMS, description="words that are right")
    ignore: list[str] = Field([], description="rules or types of error")


class Finding(BaseModel):
    start: int = Field(description="in code points")
    end: int
    text: str
    replacements: list[str] = Field(description="the best first; there may be none")
    rule: str
    group: str
    type: str
    message: str
    confidence: float
    is_sure: bool = Field(description="whether /v1/correct makes this change")
    language: str


class Checked(BaseModel):
    findings: list[Finding]
    skipped: int = Field(description="sentences in a language that has no model")


class Corrected(Checked):
    corrected: str


class Exercises(BaseModel):
    exercises: list[Any] = Field(max_length=_MOST_ITEMS, description="records, as for `assess`")
    language: str | None = Field(None, description="by default, each exercise's own")
    explain: Explain = "en"


def as_json(value: Any) -> Response:
    """Half of a surrogate pair, which a client may send, goes back as its escape."""
    text = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
    return Response(text, media_type="application/json")


def routes(service: Service) -> APIRouter:
    router, codes = APIRouter(prefix="/v1"), [each.code for each in service.checker.languages]

    async def checked(body: Texts, sure_only: bool) -> list[dict[str, Any]]:
        wishes = body.language, body.explain, service.preferences(body.dictionary, body.ignore)
        documents = (Document.of(text, body.syntax) for text in body.texts)
        reports = await service.check([findings.Request(d, *wishes, sure_only) for d in documents])
        return [
            {
                **({"corrected": applied(text, report.findings)} if sure_only else {}),
                "findings": [each.to_record() for each in report.findings],
                "skipped": sum(code not in codes for code in report.languages),
            }
            for text, report in zip(body.texts, reports, strict=True)
        ]

    @router.post("/check", response_model=list[Checked])
    async def check(body: Texts) -> Response:
        """What may be wrong in each text, and why."""
        return as_json(await checked(body, False))

    @router.post("/correct", response_model=list[Corrected])
    async def correct(body: Texts) -> Response:
        """Each text, with the sure changes made."""
        return as_json(await checked(body, True))

    @router.post("/file", openapi_extra=_FILE, response_class=Response)
    async def correct_file(
        request: Request,
        name: str,
        language: str | None = None,
        explain: Explain | None = None,
        dictionary: str = "",
    ) -> Response:
        """The file in the body, corrected. The extension of `name` tells its syntax.

        A Word file gets tracked changes. `dictionary` has words with spaces between them. The
        header `Changes` has their number.
        """
        wishes = language, explain, service.preferences([dictionary], ())
        asked = findings.Request(Document.of(""), *wishes)
        data, report = await service.correct_file(name, await request.body(), asked)
        headers = {"Changes": str(len(report.findings))}
        return Response(data, headers=headers, media_type="application/octet-stream")

    @router.post("/assess", response_model=list[dict[str, Any]])
    async def assess(body: Exercises) -> Response:
        """Each exercise with its verdicts, or `{"fault": ...}` if it is broken."""
        items = [(_exercise(each), body.language, body.explain) for each in body.exercises]
        return as_json(await service.assess(items))

    @router.post("/class", openapi_extra=_FILE, response_model=list[dict[str, Any]])
    async def assess_file(
        request: Request, name: str, language: str | None = None, explain: Explain = "en"
    ) -> Response:
        """The same for a file that `assess` reads. A fault has its `line`."""
        text = decoded(await request.body(), name).removeprefix(BYTE_ORDER_MARK)
        check_length(len(text))
        rows = await run_in_threadpool(lambda: list(read_rows(io.StringIO(text, ""), name)))
        items = [(row.exercise or InputError(row.fault), language, explain) for row in rows]
        found = zip(rows, await service.assess(items), strict=True)
        return as_json([r if "answers" in r else r | {"line": row.line} for row, r in found])

    @router.post("/marks", response_class=Response)
    def marks(records: Annotated[list[Any], Body(max_length=_MOST_ITEMS)]) -> Response:
        """Assessed exercises as a spreadsheet, which `assess` and `refit` read."""
        sheet = marks_sheet(map(Exercise.from_record, records))
        return Response(sheet.encode(errors="replace"), media_type="text/csv")

    return router


def _exercise(record: Any) -> Exercise | InputError:
    try:
        return Exercise.from_record(record)
    except InputError as error:
        return error
