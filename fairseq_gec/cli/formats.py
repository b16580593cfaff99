"""The output formats of `correct`. Each turns corrected lines into text, as they come."""

import json
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any, NamedTuple

from fairseq_gec.correction.correction import Correction
from fairseq_gec.text.edits import apply_to_text
from fairseq_gec.text.m2 import AnnotatedSentence, format_m2

PAGE_START = """<!doctype html>
<meta charset="utf-8">
<title>Corrections</title>
<style>
body { font: 18px/1.7 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
p { margin: 0; min-height: 1.7em; white-space: pre-wrap; }
del, ins { padding: 0 .15em; border-radius: .2em; }
del { background: #fde0e0; color: #8a1c1c; }
ins { background: #d9f5dd; color: #14571f; text-decoration: none; }
</style>
"""


class Line(NamedTuple):
    correction: Correction
    ending: str
    file: str | None  # if there are several


def _text(lines: Iterable[Line]) -> Iterator[str]:
    for correction, ending, _ in lines:
        hypotheses = [each.corrected for each in correction.nbest] or [correction.corrected]
        yield "\t".join(hypotheses) + ending


def _jsonl(lines: Iterable[Line]) -> Iterator[str]:
    for correction, _, file in lines:
        edits = [
            {**edit._asdict(), "confidence": round(edit.confidence, 4), "type": kind}
            for edit, kind in zip(correction.edits, correction.types, strict=True)
        ]
        record: dict[str, Any] = {
            **({"file": file} if file else {}),
            "source": correction.source,
            "corrected": correction.corrected,
            "edits": edits,
        }
        if correction.nbest:
            record["nbest"] = [each._asdict() for each in correction.nbest]
        yield json.dumps(record, ensure_ascii=False) + "\n"


def m2(lines: Iterable[Line], annotate: Callable[[Correction], AnnotatedSentence]) -> Iterator[str]:
    return ("\n".join(format_m2(annotate(line.correction))) + "\n" for line in lines)


def _diff(lines: Iterable[Line]) -> Iterator[str]:
    """The marks of `git diff --word-diff`."""
    for correction, ending, _ in lines:
        marked = []
        for edit in correction.edits:
            old, new = correction.source[edit.start : edit.end], edit.replacement
            marks = (f"[-{old}-]" if old else "") + (f"{{+{new}+}}" if new else "")
            marked.append(edit._replace(replacement=marks))
        yield apply_to_text(correction.source, marked) + ending


def _html(lines: Iterable[Line]) -> Iterator[str]:
    for correction, *_ in lines:
        source, parts, position = correction.source, [], 0
        for edit, kind in zip(correction.edits, correction.types, strict=True):
            parts.append(escape(source[position : edit.start]))
            for tag, text in (("del", source[edit.start : edit.end]), ("ins", edit.replacement)):
                if text:
                    title = f"{kind}, {edit.confidence:.0%}"
                    parts.append(f'<{tag} title="{title}">{escape(text)}</{tag}>')
            position = edit.end
        yield f"<p>{''.join(parts)}{escape(source[position:])}</p>\n"


FORMATS: dict[str, Callable[[Iterable[Line]], Iterator[str]]] = {
    "text": _text,
    "jsonl": _jsonl,
    "diff": _diff,
    "html": _html,
}
