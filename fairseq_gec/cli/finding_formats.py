"""The output formats of `check`."""

import json
from collections.abc import Iterator, Sequence
from html import escape

import regex

from fairseq_gec.correction.checking.finding import Finding
from fairseq_gec.text.sentences import split_lines

PAGE_START = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Findings</title>
<style>
body { font: 17px/1.6 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
li { margin-bottom: 1em; } p { margin: 0; } small { color: #666; }
mark { background: #fff1d6; border-bottom: 2px solid #d98200; }
mark.spelling { background: #fde0e0; border-color: #c62828; }
ins { background: #d9f5dd; padding: 0 .3em; border-radius: .2em; text-decoration: none; }
</style>
"""
_CONTEXT = 40  # characters on either side
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
_NO_WIDTH = regex.compile(r"[\p{Mn}\p{Cf}]")
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")


def _located(text: str, findings: Sequence[Finding]) -> Iterator[tuple[Finding, int, int, str]]:
    """Each with its line's number, its offset in that line, and the line."""
    lines, number, start, line = enumerate(split_lines(text), 1), 0, -1, ""
    for finding in findings:
        while start + len(line) < finding.start:
            number, (start, line) = next(lines)
        yield finding, number, finding.start - start, line


def as_jsonl(name: str, text: str, findings: Sequence[Finding]) -> Iterator[str]:
    for finding, number, offset, _ in _located(text, findings):
        place = {"file": name, "line": number, "column": offset + 1}
        yield json.dumps(place | finding.to_record(), ensure_ascii=False) + "\n"


def as_text(name: str, text: str, findings: Sequence[Finding], in_colour: bool) -> Iterator[str]:
    def styled(part: str, code: int) -> str:
        return f"\x1b[{code}m{part}\x1b[0m" if in_colour else part

    for finding, number, offset, line in _located(text, findings):
        low, end = max(offset - _CONTEXT, 0), offset + len(finding.text)
        before = _shown("…" * bool(low) + line[low:offset])
        after = _shown(line[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(line)))
        span = _shown(line[offset:end])
        fixes = " | ".join(styled(_shown(each), 32) for each in finding.replacements)
        yield (
            f"{styled(f'{_shown(name)}:{number}:{offset + 1}:', 1)} {styled(finding.rule, 33)} "
            f"{_shown(finding.message)}\n    {before}{styled(span, 31)}{after}\n"
            f"    {' ' * _width(before)}{'^' * _width(span)}{f' → {fixes}' * bool(fixes)}\n"
        )


def as_html(name: str, text: str, findings: Sequence[Finding]) -> Iterator[str]:
    yield f"<h2>{escape(name)}</h2>\n<ol>\n"
    for finding, number, offset, _ in _located(text, findings):
        low, high = finding.sentence
        before = text[max(low, finding.start - 5 * _CONTEXT) : finding.start]
        after = text[finding.end : min(high, finding.end + 5 * _CONTEXT)]
        fixes = " ".join(f"<ins>{escape(each)}</ins>" for each in finding.replacements)
        yield (
            f'<li><p>{escape(before)}<mark class="{finding.group}">{escape(finding.text)}'
            f"</mark>{escape(after)}</p><p>{fixes} {escape(finding.message)} "
            f"<small>{number}:{offset + 1} {finding.rule}</small></p>\n"
        )
    yield "</ol>\n"


def _shown(text: str) -> str:
    """A document must not send commands to the terminal."""
    return _UNPRINTABLE.sub(" ", text)


def _width(text: str) -> int:
    return len(_NO_WIDTH.sub("", text)) + len(_WIDE.findall(text))
