"""HTML, by the standard library's parser, which tells where each tag stands."""

from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from fairseq_gec.documents.prose import Kind, Prose, Role
from fairseq_gec.documents.runs import Runs, check_depth

_Attributes = list[tuple[str, str | None]]
_STEP = 2**16  # characters that the parser is fed at once


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_INLINE = _names(
    "a abbr acronym b bdi bdo big cite data del dfn em font i ins mark nobr q ruby s small span "
    "strike strong time u wbr"
)
_CODE = _names("code kbd math samp svg tt var")
_ASIDES = _names("rp rt sub sup")  # a reader passes over them
_PREFORMATTED = _names(
    "iframe listing noembed noframes plaintext pre script style template textarea xmp"
)
_OBJECTS = _names("embed img input")
_VOID = _OBJECTS | _names("area base br col frame hr link meta param source track wbr")
_CLOSED_BY_SIBLING = {
    **{name: (name,) for name in ("a", "li", "option", "p", "tr")},
    **dict.fromkeys(("dd", "dt"), ("dd", "dt")),
    **dict.fromkeys(("td", "th"), ("td", "th")),
}
_TABLE_PARTS = _names("td th tr")
_CONTAINERS = _names("dl ol pre select table ul")  # a sibling is not looked for outside these
_ROLES = {
    **dict.fromkeys(_names("dt h1 h2 h3 h4 h5 h6 legend summary title"), Role.HEADING),
    **dict.fromkeys(_names("button dd label li option"), Role.ITEM),
    **dict.fromkeys(_names("td th"), Role.CELL),
    **dict.fromkeys(_names("caption figcaption"), Role.CAPTION),
    "address": Role.LINE,
}


class _Element(NamedTuple):
    name: str
    start: int
    role: Role | None
    is_inline: bool


class _Tag(NamedTuple):
    start: int
    kind: str  # start, empty, end, text or other
    name: str = ""
    is_verbatim: bool = False


class _Tokens(HTMLParser):
    """Each token lasts until the next starts."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "xmp")  # type: ignore[misc]

    def __init__(self, start: int) -> None:
        super().__init__()
        self.found: list[_Tag] = []
        self.position = start

    def updatepos(self, i: int, j: int) -> int:
        """The parser calls this for all that it consumes. Lines and columns are of no use here."""
        self.position += max(j - i, 0)
        return j

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        is_verbatim = ("translate", "no") in attrs or ("spellcheck", "false") in attrs
        self.found.append(_Tag(self.position, "start", tag, is_verbatim and tag != "html"))

    def handle_startendtag(self, tag: str, attrs: _Attributes) -> None:
        self.found.append(_Tag(self.position, "empty", tag))

    def handle_endtag(self, tag: str) -> None:
        self.found.append(_Tag(self.position, "end", tag))

    def handle_data(self, data: str) -> None:
        self.found.append(_Tag(self.position, "text"))

    def handle_comment(self, data: str) -> None:
        self.found.append(_Tag(self.position, "other"))

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """As in browsers. The parser's own raises on `<![` with an unknown keyword."""
        return self.parse_bogus_comment(i)

    def parse_endtag(self, i: int) -> int:
        self.handle_comment("")  # it reports nothing for `</>`
        return super().parse_endtag(i)


def _tokens(document: str, start: int, end: int) -> Iterator[tuple[_Tag, int]]:
    """With their ends. An unclosed tag or comment hides the rest, as in browsers."""
    parser, step = _Tokens(start), _STEP
    while start < end:
        stop = min(start + step, end)
        parser.feed(document[start:stop] + "<" * (stop == end))  # which ends the last text
        found, parser.found, start = parser.found, [], stop
        step = _STEP if found else 2 * step  # it scans an unfinished token anew each time
        ends = [*(each.start for each in found[1:]), min(parser.position, end)]
        yield from ((each, to) for each, to in zip(found, ends, strict=False) if each.start < to)


class Elements:
    """Follows the open elements, over the whole of an HTML file or the tags in Markdown."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._open: list[_Element] = []
        self._counts: Counter[str] = Counter()
        self._hidden_from: int | None = None  # the depth of the element that hides its content
        self._has_only_links = True

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def is_hidden(self) -> bool:
        return self._hidden_from is not None

    def read(self, start: int, end: int) -> Iterator[Prose]:
        for tag, stop in _tokens(self._runs.document, start, end):
            if tag.kind == "end":
                self._end(tag, stop)
            elif tag.name:
                self._start(tag, stop)
            elif tag.kind == "text" and not self.is_hidden:
                self.text(tag.start, stop, has_entities=True)
            yield from self._runs.settled()

    def text(self, start: int, end: int, has_entities: bool = False) -> None:
        if not (self._counts["a"] or self._runs.document[start:end].isspace()):
            self._has_only_links = False
        self._runs.text(start, end, has_entities)

    def _start(self, tag: _Tag, end: int) -> None:
        name, runs = tag.name, self._runs
        if self.is_hidden and name in _TABLE_PARTS and not self._counts["table"]:
            return
        self._close_sibling(tag)
        hides = tag.is_verbatim or name in _CODE or name in _ASIDES or name in _PREFORMATTED
        is_inline = name in _INLINE or name in _CODE or name in _ASIDES
        is_void = tag.kind == "empty" or name in _VOID
        if self.is_hidden:
            pass
        elif name == "br":
            runs.line_break(tag.start, end, Kind.BREAK)
        elif name in _OBJECTS:
            runs.literal(tag.start, end)
        elif not is_inline:
            self._end_block(hides)
        elif not (hides or is_void):
            if name == "a" and self._has_only_links:  # the entries of a menu
                runs.interrupt()
            runs.opening_mark(tag.start)
        if is_void:
            return
        check_depth(self.depth)
        if hides and not self.is_hidden:
            self._hidden_from = self.depth
        role = _ROLES.get(name, self._open[-1].role if self._open else None)
        self._open.append(_Element(name, tag.start, role, is_inline))
        self._counts[name] += 1
        if not is_inline:
            self._choose_role()

    def _close_sibling(self, tag: _Tag) -> None:
        siblings = _CLOSED_BY_SIBLING.get(tag.name, ())
        if any(self._counts[name] for name in siblings):
            for depth in reversed(range(self.depth)):
                if self._open[depth].name in siblings:
                    return self._close(depth, tag.start)
                if self._open[depth].name in _CONTAINERS:
                    break
        return None

    def _end(self, tag: _Tag, end: int) -> None:
        if self._counts[tag.name]:
            depths = (i for i in reversed(range(self.depth)) if self._open[i].name == tag.name)
            self._close(next(depths), end)
        elif tag.name in _INLINE and not self.is_hidden:
            self._runs.closing_mark(end)
        elif not self.is_hidden:
            self._end_block()

    def _close(self, depth: int, end: int) -> None:
        """Browsers reopen code that is left open, except after a cell."""
        reopened = [each.name for each in self._open[depth + 1 :] if each.name in ("code", "tt")]
        is_cell = self._open[depth].name in ("table", *_TABLE_PARTS)
        self.close_to(depth, end)
        for name in () if is_cell else reopened:
            self._start(_Tag(end, "start", name), end)

    def close_to(self, depth: int, end: int) -> None:
        while self.depth > depth:
            element = self._open.pop()
            self._counts[element.name] -= 1
            was_hiding = self._hidden_from == self.depth
            if was_hiding:
                self._hidden_from = None
            if self.is_hidden:
                continue
            if not element.is_inline:
                self._end_block()
                self._choose_role()
            elif was_hiding and element.name not in _ASIDES:
                self._runs.literal(element.start, end)
            else:
                self._runs.closing_mark(end)

    def _end_block(self, interrupts: bool = False) -> None:
        (self._runs.interrupt if interrupts else self._runs.end_run)()
        self._has_only_links = True

    def _choose_role(self) -> None:
        """Text in an element that may be anything, as a div may, is not taken for a paragraph."""
        role = self._open[-1].role if self._open else None
        is_paragraph = self._counts["p"] or self._counts["blockquote"] or not self._open
        self._runs.role = role or (Role.PARAGRAPH if is_paragraph else Role.PART)


def read_html(document: str) -> Iterator[Prose]:
    runs = Runs(document)
    yield from Elements(runs).read(int(document.startswith("\ufeff")), len(document))
    yield from runs.rest()
