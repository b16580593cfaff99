"""LanguageTool's HTTP API, under /v2."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any

import regex
from fastapi import APIRouter, Request, Response

from fairseq_gec import __version__
from fairseq_gec.correction.checking import findings
from fairseq_gec.correction.checking.finding import Finding
from fairseq_gec.documents.annotations import Annotated
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.server.api import as_json
from fairseq_gec.server.gate import form_of
from fairseq_gec.server.refusal import Refusal, check_length
from fairseq_gec.server.service import Service

_LANGUAGES = {"uk": ("Ukrainian", "uk-UA"), "ru": ("Russian", "ru-RU")}
_CATEGORIES = {  # a group's category, which sets the colour, and its issueType
    "spelling": ("TYPOS", "misspelling"),
    "capitals": ("CASING", "typographical"),
    "grammar": ("GRAMMAR", "grammar"),
    "punctuation": ("PUNCTUATION", "typographical"),
    "style": ("STYLE", "style"),
}
_OF_UNKNOWN_WORDS = ("MISSPELLING", "UNKNOWN_WORD")
_SUFFIX = "_SPELLING_RULE"  # by which LTeX knows to offer its own dictionary
_CONTEXT, _LONGEST_SENTENCE = 40, 1000  # characters
_TWO_UNITS = regex.compile(r"[\U00010000-\U0010ffff]")
_LINE_END = regex.compile(r"[\r\n]")


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v2", include_in_schema=False)
    names = {e.code: _LANGUAGES.get(e.code, (e.code, e.code)) for e in service.checker.languages}

    @router.get("/languages")
    async def languages() -> Response:
        return as_json([{"name": n, "code": c, "longCode": long} for c, (n, long) in names.items()])

    @router.api_route("/check", methods=["GET", "POST"])
    async def check(request: Request) -> Response:
        form = form_of(request, await request.body())
        annotated, asked = _annotated(form), form.get("language", "").lower().partition("-")[0]
        if asked not in (*names, "auto"):
            raise Refusal(400, f"'language' must be auto or one of {', '.join(names)}.")
        check_length(len(annotated.text))
        code, document = None if asked == "auto" else asked, Document.of(annotated.text)
        wishes = service.checker.preferences
        [report] = await service.check([findings.Request(document, code, None, wishes)])
        counts = Counter(each for each in report.languages if each in names)
        code = code or max(names, key=lambda each: counts[each])
        language = {"name": names[code][0], "code": names[code][1]}
        detected = language | {"confidence": counts[code] / max(len(report.languages), 1)}
        wanted = [each for each in report.findings if _is_enabled(each, form)]
        return as_json(
            {
                "software": {"name": "fairseq-gec", "version": __version__, "apiVersion": 1},
                "warnings": {"incompleteResults": False},
                "language": language | {"detectedLanguage": detected},
                "matches": list(_matches(annotated, wanted)),
            }
        )

    @router.api_route("/{path:path}", methods=["GET", "POST"])
    async def unknown() -> Response:
        raise Refusal(404, "Only /v2/check and /v2/languages are served.")

    return router


def _annotated(form: dict[str, str]) -> Annotated:
    if ("text" in form) == ("data" in form):
        raise Refusal(400, "Give exactly one of 'text' and 'data'.")
    try:
        data = json.loads(form["data"]) if "data" in form else {"text": form["text"]}
        return Annotated([data] if "text" in data else data["annotation"])
    except (json.JSONDecodeError, RecursionError, LookupError, TypeError) as error:
        raise Refusal(400, "'data' must be JSON with 'text' or 'annotation'.") from error


def _rule_id(finding: Finding) -> str:
    return finding.rule + _SUFFIX * (finding.rule in _OF_UNKNOWN_WORDS)


def _is_enabled(finding: Finding, form: dict[str, str]) -> bool:
    def is_among(rules: str, categories: str) -> bool:
        listed = {
            each.strip() for key in (rules, categories) for each in form.get(key, "").split(",")
        }
        return not listed.isdisjoint(
            (finding.rule, _rule_id(finding), _CATEGORIES[finding.group][0])
        )

    if form.get("enabledOnly", "").lower() in ("true", "yes"):
        return is_among("enabledRules", "enabledCategories")
    return not is_among("disabledRules", "disabledCategories")


def _matches(annotated: Annotated, found: list[Finding]) -> Iterator[dict[str, Any]]:
    document = annotated.document
    wide = [match.start() for match in _TWO_UNITS.finditer(document)]

    def units(start: int, end: int) -> int:
        return end - start + bisect_left(wide, end) - bisect_left(wide, start)

    for finding in found:
        start, end = annotated.span(finding.start, finding.end)
        fixes = (annotated.replacement(finding.start, finding.end, r) for r in finding.replacements)
        replacements = [{"value": each} for each in fixes if each]
        # What stands for markup, such as LTeX's `Dummy0`, is not the writer's.
        is_markup = annotated.replacement(finding.start, finding.end, "") is None
        if start == end or not replacements and (finding.replacements or is_markup):
            continue
        low, high = max(start - _CONTEXT, 0), end + _CONTEXT
        opening, closing = "..." * bool(low), "..." * (high < len(document))
        category, issue_type = _CATEGORIES[finding.group]
        yield {
            "message": finding.message,
            "shortMessage": finding.message,
            "replacements": replacements,
            "offset": units(0, start),
            "length": units(start, end),
            "context": {
                "text": opening + _LINE_END.sub(" ", document[low:high]) + closing,
                "offset": len(opening) + units(low, start),
                "length": units(start, end),
            },
            "sentence": annotated.text[slice(*finding.sentence)][:_LONGEST_SENTENCE],
            "type": {"typeName": "UnknownWord" if finding.rule in _OF_UNKNOWN_WORDS else "Other"},
            "rule": {
                "id": _rule_id(finding),
                "description": finding.rule.replace("_", " ").capitalize(),
                "issueType": issue_type,
                "category": {"id": category, "name": finding.group.capitalize()},
            },
            "ignoreForIncompleteSentence": finding.rule == "FINAL_STOP",
            "contextForSureMatch": 0,
        }
