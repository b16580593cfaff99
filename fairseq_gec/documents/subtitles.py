"""SRT and WebVTT. Their libraries give no offsets, and a cue is only the lines under its times."""

from collections.abc import Iterator

import regex

from fairseq_gec.documents.prose import Kind, Prose, Role
from fairseq_gec.documents.runs import Runs
from fairseq_gec.errors import DocumentError
from fairseq_gec.text.sentences import split_lines

_TIMES = regex.compile(r"[\s\ufeff]*+\d[\d:.,]++\s*+-->\s*+\d")
_SPEAKER = regex.compile(r"(?:<[^<>]*+>|\{\\[^{}]*+\}|\s)*+(?:[-–—]|&gt;&gt;|>>|\p{Lu}{2,}+:)\s*+")
_TAG = regex.compile(r"<rt>[^<]*+|</?[A-Za-z\d][^<>]*+>|\{\\[^{}]*+\}")
_CLOSING = regex.compile(r"</|<rt>|\{\\\w0")


def read_subtitles(document: str) -> Iterator[Prose]:
    runs = Runs(document)
    runs.role = Role.LINE
    is_in_cue = has_cues = False
    for start, line in split_lines(document):
        if _TIMES.match(line):
            is_in_cue = has_cues = True
        elif not line.strip():
            is_in_cue = False
        elif is_in_cue and not line.strip().isdigit():  # the next cue's number, in a careless file
            _read_line(runs, start, start + len(line.rstrip()))
            yield from runs.settled()
    if not has_cues and document.strip("\ufeff \r\n") and "WEBVTT" not in document[:8]:
        raise DocumentError("It has no cue of SRT or WebVTT; for plain text, give --syntax text.")
    yield from runs.rest()


def _read_line(runs: Runs, start: int, end: int) -> None:
    if speaker := _SPEAKER.match(runs.document, start, end):
        runs.end_run()
        start = speaker.end()
    for tag in _TAG.finditer(runs.document, start, end):
        runs.text(start, tag.start(), has_entities=True)
        if _CLOSING.match(tag[0]):
            runs.closing_mark(tag.end())
        else:
            runs.opening_mark(tag.start())
        start = tag.end()
    runs.text(start, end, has_entities=True)
    runs.line_break(end, end, Kind.BREAK)
