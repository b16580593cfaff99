"""Markdown, by pulldown-cmark, which tells where each element stands."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import pyromark
import regex
from pyromark import Options

from fairseq_gec.documents.html import Elements
from fairseq_gec.documents.prose import Kind, Prose, Role
from fairseq_gec.documents.runs import LINE_BREAK, Runs, check_depth
from fairseq_gec.documents.wrapping import Wrapping
from fairseq_gec.text.edits import Edit, apply_to_text, shifted

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_MARKS = {"Emphasis", "Strong", "Strikethrough", "Link"}
_LITERALS = {"Code", "InlineMath", "Image"}
_VERBATIM = {"CodeBlock", "HtmlBlock"}
_ROLES = {"Heading": Role.HEADING, "Item": Role.ITEM, "TableCell": Role.CELL}
_OWN_TEXT = ("Inline", "Reference")  # the text of any other link is its address or its label
_UNPARSABLE = regex.compile(r"[\ud800-\udfff]|\r(?!\n)")
_LINE_START = regex.compile(r"(?<=[\r\n])[ \t>]+")
_BACKTICK_APOSTROPHE = regex.compile(r"(?<=\p{L})`(?=\p{L})")
_DIRECTIVE = regex.compile(r"(?::::|!!!|\?\?\?)[^\r\n]*")  # opens a note, in several dialects
# The parser's own option would also take any later pair of rules for front matter.
_OPENING = regex.compile(
    r"(?s)\ufeff?(?:(---|\+\+\+)[ \t]*+\r?\n(?=\S).*?\n(?:\1|\.\.\.)[ \t]*+(?:\r?\n|$))?"
)
_REACH = 1000  # characters on either side of an edit, within which its effect is checked


class _Event(NamedTuple):
    name: str
    step: int  # 1 at an element's start, -1 at its end
    value: Any
    start: int
    end: int


def _parsable(markdown: str) -> str:
    return _UNPARSABLE.sub(lambda match: "\n" if match[0] == "\r" else "?", markdown)


def _events(markdown: str, offset: int) -> Iterator[_Event]:
    """With offsets in characters, where the parser counts bytes."""
    markdown = _parsable(markdown)
    data, byte, character = markdown.encode(), 0, offset
    opened: list[_Event] = []
    for event, span in pyromark.events_with_range(markdown, options=_OPTIONS):
        name, value = _named(event)
        if name == "End":
            yield opened.pop()._replace(step=-1)
            continue
        start = span["start"]
        character += len(data[byte:start].decode()) - len(data[start:byte].decode())
        byte, end = start, character + len(data[start : span["end"]].decode())
        if name != "Start":
            yield _Event(name, 0, value, character, end)
        else:
            check_depth(len(opened))
            name, value = _named(value)
            opened.append(_Event(name, 1, value, character, end))
            yield opened[-1]


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Reader:
    def __init__(self, runs: Runs, wrapping: Wrapping | None = None) -> None:
        self._runs, self._elements, self._wrapping = runs, Elements(runs), wrapping
        self._blocks: list[tuple[_Event, Role, int]] = []  # with the depth of the open HTML
        self._passed = 0  # all before this has been dealt with

    def read(self, events: Iterator[_Event]) -> Iterator[Prose]:
        for event in events:
            is_own_text = event.name != "Link" or event.value["link_type"] in _OWN_TEXT
            if event.name == "TableRow" and event.step > 0 and self._is_indented(event):
                event = event._replace(name="CodeBlock")
            if event.name in _LITERALS or event.name in _VERBATIM or not is_own_text:
                depth = event.step
                while depth:
                    depth += next(events).step
                yield from self._whole(event)
            elif event.name == "InlineHtml":
                yield from self._elements.read(event.start, event.end)
            elif event.step and event.name not in _MARKS:
                self._block(event)
                yield from self._runs.settled()
            elif not self._elements.is_hidden:
                self._inline(event)

    def _is_indented(self, row: _Event) -> bool:
        """GitHub reads such a line under a table as code, where this parser sees a row."""
        document = self._runs.document
        line = (
            document[max(row.start - 80, 0) : row.start].rpartition("\n")[2]
            + document[row.start : row.end]
        )
        return len(self._blocks) == 1 and line.startswith(("    ", "\t"))

    def _whole(self, event: _Event) -> Iterator[Prose]:
        if event.name not in _VERBATIM:
            if not self._elements.is_hidden:
                self._runs.literal(event.start, event.end)
        elif event.name == "HtmlBlock":
            self._runs.end_run()
            self._runs.role = Role.PART
            self._runs.check = partial(_keeps_tree, self._runs.document, event.start, event.end)
            yield from self._elements.read(event.start, event.end)
            self._runs.end_run()
        elif event.name == "CodeBlock":
            self._runs.interrupt()

    def _block(self, event: _Event) -> None:
        runs = self._runs
        if event.step < 0:
            depth = self._blocks.pop()[2]
            if event.name in ("Paragraph", *_ROLES):  # a stray <code> ends with its paragraph
                self._elements.close_to(depth, event.end)
        runs.end_run()
        if event.step > 0:
            inherited = self._blocks[-1][1] if self._blocks else Role.PARAGRAPH
            self._blocks.append((event, _ROLES.get(event.name, inherited), self._elements.depth))
        if self._blocks:
            block, runs.role, _ = self._blocks[-1]
            runs.check = partial(_keeps_tree, runs.document, block.start, block.end)

    def _inline(self, event: _Event) -> None:
        runs, (name, step, value, start, end) = self._runs, event
        if step > 0:
            runs.opening_mark(start)
        elif step < 0 or name == "FootnoteReference":
            runs.closing_mark(end)
        elif name == "Text":
            self._text(value, start, end)
        elif name == "HardBreak":
            runs.line_break(start, end, Kind.BREAK)
        elif name == "SoftBreak" and self._wrapping:
            block = self._blocks[-1][0]
            is_wrap = self._wrapping.is_wrap(runs.document, block.start, start, block.end)
            runs.line_break(start, end, Kind.WRAP if is_wrap else Kind.BREAK)
        elif name == "DisplayMath":
            runs.interrupt()

    def _text(self, text: str, start: int, end: int) -> None:
        runs, document = self._runs, self._runs.document
        if document[start - 1 : start] in "\r\n" and (line := _DIRECTIVE.match(document, start)):
            runs.interrupt()
            self._passed = line.end()
        if start < self._passed:
            return
        if document[start - 1 : start] == "\\" and start > self._passed and start < end:
            runs.symbol(start - 1, start + 1, text[0])
            start, text = start + 1, text[1:]
        if len(text) == end - start:
            self._elements.text(start, end)
        else:
            runs.symbol(start, end, text)
        self._passed = end


def read_markdown(document: str, wrapping: Wrapping) -> Iterator[Prose]:
    runs, start = Runs(document), _OPENING.match(document).end()  # type: ignore[union-attr]
    yield from _Reader(runs, wrapping).read(_events(document[start:], start))
    yield from runs.rest()


def read_inline(runs: Runs, start: int, end: int) -> Iterator[Prose]:
    """Adds a stretch of plain text, in which only inline markup counts."""
    line = LINE_BREAK.sub(lambda match: " " * len(match[0]), runs.document[start:end])
    line = _BACKTICK_APOSTROPHE.sub("'", line)
    # As a heading, it is one line of inline markup, whatever it starts with.
    events = list(_events(f"# {line} #", start - len("# ")))[1:-1]
    runs.check = partial(_keeps_tree, runs.document, start, end, is_plain=True)
    yield from _Reader(runs).read(iter(events))


def _keeps_tree(
    document: str,
    start: int,
    end: int,
    made: Sequence[Edit],
    new: Sequence[Edit],
    is_plain: bool = False,
) -> bool:
    """Whether a block parses as before. Emphasis, for one, depends on the signs around it."""
    start, end = max(start, new[0].start - _REACH), min(end, new[-1].end + _REACH)
    near = list(takewhile(lambda edit: edit.start >= start, reversed(made)))[::-1]
    old = document[start:end]
    old = _BACKTICK_APOSTROPHE.sub("'", old) if is_plain else old
    return _tree(old) == _tree(apply_to_text(old, shifted([*near, *new], -start)))


def _tree(block: str) -> list[Any]:
    """Any text in brackets may be the label of a link that is defined elsewhere."""
    events = pyromark.events(
        _parsable(_LINE_START.sub("", block)),
        options=_OPTIONS,
        broken_link_callback=lambda _: ("", ""),
    )
    return [event for event in events if _named(event)[0] not in ("Text", "Html")]
