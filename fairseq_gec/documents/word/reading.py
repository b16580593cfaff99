"""The prose of a Word file, as one text with a line for each paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from lxml import etree

from fairseq_gec.documents.prose import Kind, Prose, Role
from fairseq_gec.documents.runs import Runs
from fairseq_gec.documents.syntaxes import Document
from fairseq_gec.documents.word.package import Element, Package
from fairseq_gec.errors import DocumentError

_ROLES = {  # by the name of a style, which is in English in any file
    Role.HEADING: re.compile("heading|(sub)?title"),
    Role.CAPTION: re.compile("caption"),
    Role.ITEM: re.compile("list"),
}
_CODE_STYLE = re.compile("code|verbatim|preformatted|source text")
_UNSEEN = {"pPr", "rPr", "del", "moveFrom", "sdtPr", "rt", "AlternateContent", "pict"}
_OBJECTS = {"sym", "object", "oMath", "oMathPara", "drawing"}
_OBJECT = "\ufffc"


class Use(Enum):
    TEXT = auto()
    LITERAL = auto()  # code, a field's result or a formula
    BREAK = auto()
    HYPHEN = auto()


class Segment(NamedTuple):
    start: int
    end: int
    use: Use
    element: Element


@dataclass
class Paragraph:
    part: str
    role: Role
    may_have_comments: bool
    segments: list[Segment] = field(default_factory=list)


class WordFile:
    def __init__(self, data: bytes) -> None:
        self.package = package = Package(data)
        self.main = next(iter(package.related("", "officeDocument")), "")
        root = etree.QName(package.part(self.main)) if self.main else None
        if root is None or root.localname != "document":
            raise DocumentError("It is no Word document.")
        self.w = f"{{{root.namespace}}}"
        self.paragraphs: list[Paragraph] = []
        self._texts: list[str] = []
        self._length = self._fields = 0  # those that are open; one may span paragraphs
        self._styles = {
            style.get(f"{self.w}styleId"): self._value(style, "name").lower()
            for name in package.related(self.main, "styles")
            for style in package.part(name)
        }
        notes, margins = (
            [name for kind in kinds for name in package.related(self.main, kind)]
            for kinds in (("footnotes", "endnotes"), ("header", "footer"))
        )
        self.parts = list(dict.fromkeys((self.main, *notes, *margins)))
        for name in self.parts:
            self._fields = 0
            for paragraph in package.part(name).iter(f"{self.w}p"):
                self._read(name, paragraph, name in margins)
        self.document = Document("".join(self._texts), lambda _: self._runs())

    def _value(self, element: Element, *path: str) -> str:
        found = element.find("/".join(self.w + name for name in path))
        return "" if found is None else found.get(f"{self.w}val", "true")

    def _read(self, part: str, element: Element, is_margin: bool) -> None:
        around = set(map(_name, element.iterancestors()))
        if "Fallback" in around:  # a copy of a text box, for programs older than Word 2010
            return
        style = self._styles.get(self._value(element, "pPr", "pStyle"), "")
        role = next((r for r, pattern in _ROLES.items() if pattern.match(style)), None)
        if element.find(f"{self.w}pPr/{self.w}numPr") is not None:
            role = role or Role.ITEM
        role = role or (Role.CELL if "tc" in around else Role.LINE if is_margin else Role.PARAGRAPH)
        # Word allows no comment in a margin or a text box, and LibreOffice fails on one in a note.
        is_body = part == self.main and "txbxContent" not in around
        self.paragraphs.append(Paragraph(part, role, is_body))
        self._walk(element, bool(_CODE_STYLE.search(style)))
        self._texts.append("\n")
        self._length += 1

    def _walk(self, parent: Element, is_literal: bool) -> None:
        for element in parent:
            name = _name(element)
            if name == "t" and element.text:
                self._add(
                    element.text, Use.LITERAL if is_literal or self._fields else Use.TEXT, element
                )
            elif name in ("tab", "ptab", "br", "cr"):
                self._add("\t", Use.BREAK, element)
            elif name == "noBreakHyphen":
                self._add("-", Use.HYPHEN, element)
            elif name == "fldChar":
                step = {"begin": 1, "end": -1}.get(element.get(f"{self.w}fldCharType"), 0)
                self._fields = max(self._fields + step, 0)
            elif name in _OBJECTS:
                if element.find("{*}anchor") is None:  # one that floats is not among the words
                    self._add(_OBJECT, Use.LITERAL, element)
            elif name not in _UNSEEN and not self._is_set(element, "vanish"):
                is_code = _CODE_STYLE.search(
                    self._styles.get(self._value(element, "rPr", "rStyle"), "")
                )
                self._walk(element, is_literal or bool(is_code) or name == "fldSimple")

    def _is_set(self, run: Element, name: str) -> bool:
        return self._value(run, "rPr", name) in ("true", "1", "on")

    def _add(self, text: str, use: Use, element: Element) -> None:
        start, self._length = self._length, self._length + len(text)
        self._texts.append(text)
        self.paragraphs[-1].segments.append(Segment(start, self._length, use, element))

    def _runs(self) -> Iterator[Prose]:
        runs = Runs(self.document.text)
        for paragraph in self.paragraphs:
            runs.role = paragraph.role
            for start, end, use, _ in paragraph.segments:
                if use is Use.TEXT:
                    runs.text(start, end)
                elif use is Use.LITERAL:
                    runs.literal(start, end)
                elif use is Use.HYPHEN:
                    runs.symbol(start, end, "-")
                else:
                    runs.line_break(start, end, Kind.BREAK)
            runs.end_run()
            yield from runs.settled()
        yield from runs.rest()


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
