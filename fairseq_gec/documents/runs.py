"""Makes runs of prose of what a syntax finds, and settles the roles that neighbours decide."""

import html
from collections.abc import Iterator

import regex

from fairseq_gec.documents.literals import STAND_IN, masked
from fairseq_gec.documents.prose import Check, Kind, Piece, Prose, Role
from fairseq_gec.errors import DocumentError
from fairseq_gec.text.sentences import ends_sentence, opening_of

MAX_DEPTH = 500
LINE_BREAK = regex.compile(r"(?<![ \t])[ \t]*+[\r\n][ \t\r\n>]*+")  # with a quotation's marks
_BREAK_OR_ENTITY = regex.compile(rf"{LINE_BREAK.pattern}|(?P<entity>&\#?\w{{1,32}};?)")
_CAPTION = regex.compile(r"\p{Lu}\p{L}+\.? ?\d[\d.]*(?:[.:]| [-–—]) \p{Lu}")  # Figure 2. Its title
_LONGEST_HEADING = 80


def check_depth(depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise DocumentError(f"Markup is nested more than {MAX_DEPTH} deep.")


class Runs:
    """A syntax reports its findings in the order of the document, by their offsets."""

    def __init__(self, document: str) -> None:
        self.document = document
        self.role = Role.PARAGRAPH  # of the run in the making
        self.check: Check | None = None
        self._done: list[Prose] = []
        self._goes_on = False  # whether a sentence may be open before the next run
        self._is_line = False
        self.discard()

    def discard(self) -> None:
        self._pieces: list[Piece] = []
        self._texts: list[str] = []
        self._literals: dict[int, int] = {}
        self._length = 0
        self._opened: int | None = None

    def text(self, start: int, end: int, has_entities: bool = False) -> None:
        for match in (_BREAK_OR_ENTITY if has_entities else LINE_BREAK).finditer(
            self.document, start, end
        ):
            is_entity = has_entities and match["entity"]
            if is_entity and html.unescape(match[0]) == match[0]:
                continue
            self._plain(start, match.start())
            if is_entity:
                self.symbol(*match.span(), html.unescape(match[0]))
            else:
                self.line_break(*match.span(), Kind.WRAP)
            start = match.end()
        self._plain(start, end)

    def _plain(self, start: int, end: int) -> None:
        text = self.document[start:end]
        if not self._pieces or self._pieces[-1].is_break:
            text = text.lstrip()
        if text:
            self._add(Kind.TEXT, end - len(text), end, text)

    def symbol(self, start: int, end: int, meaning: str) -> None:
        if meaning:
            self._add(Kind.SYMBOL, start, end, " " if meaning in "\r\n" else meaning)

    def literal(self, start: int, end: int) -> None:
        """Something that has a word's place in the sentence, as code has."""
        self._add(Kind.SYMBOL, start, end, STAND_IN)
        self._literals[self._length - len(STAND_IN)] = self._length

    def line_break(self, start: int, end: int, kind: Kind) -> None:
        if not self._pieces:
            return
        last = self._pieces[-1]
        if not last.is_break:
            self._pieces.append(Piece(kind, self._length, start, end, start, end))
            self._texts.append(" ")
            self._length += 1
        elif kind is Kind.BREAK:
            self._pieces[-1] = last._replace(kind=kind)

    def opening_mark(self, start: int) -> None:
        self._opened = start if self._opened is None else self._opened

    def closing_mark(self, end: int) -> None:
        if self._pieces and self._opened is None:
            self._pieces[-1] = self._pieces[-1]._replace(after=end)

    def _add(self, kind: Kind, start: int, end: int, text: str) -> None:
        before = start if self._opened is None else self._opened
        last = self._pieces[-1] if self._pieces else None
        if last and last.kind is Kind.BREAK and not self._runs_into(text):
            self._is_line = True
            self.end_run()
            self._is_line, last = True, None
        if last and last.kind is kind is Kind.TEXT and last.end == start:
            self._pieces[-1] = last._replace(end=end, after=end)
        else:
            self._pieces.append(Piece(kind, self._length, start, end, before, end))
        self._texts.append(text)
        self._length += len(text)
        self._opened = None

    def _runs_into(self, line: str) -> bool:
        """A sentence goes on after a break that the author meant only in lower case."""
        return opening_of(line).islower() and not ends_sentence("".join(self._texts[-4:]))

    def end_run(self, is_apart: bool = True) -> None:
        if self._pieces and self._pieces[-1].is_break:
            self._pieces.pop()
            self._texts.pop()
        if self._pieces:
            is_line = self._is_line or any(piece.kind is Kind.BREAK for piece in self._pieces)
            role = Role.LINE if is_line and self.role is Role.PARAGRAPH else self.role
            text = "".join(self._texts)
            self.add(Prose(text, role, self._pieces, self._literals, self.check), is_apart)
        self._is_line = False
        self.discard()

    def add(self, prose: Prose, is_apart: bool = True) -> None:
        """A run `is_apart` from the one before it, unless it only starts a new line."""
        prose.text, prose.literals = masked(prose.text, prose.literals)
        is_lower = opening_of(prose.text).islower()
        if prose.role is Role.PARAGRAPH and is_lower and self._goes_on:
            prose.role = Role.PART
        elif prose.role is Role.PARAGRAPH and _CAPTION.match(prose.text):
            prose.role = Role.CAPTION
        if last := self._unfinished_paragraph():
            if prose.role not in (Role.PARAGRAPH, Role.HEADING):
                last.role = Role.PART
            elif is_apart and is_lower and opening_of(last.text).isupper():
                last.role = prose.role = Role.PART
            elif is_apart and len(last.text) <= _LONGEST_HEADING:
                last.role = Role.HEADING
        self._done.append(prose)
        if prose.role in (Role.PARAGRAPH, Role.HEADING):
            self._goes_on = prose.text.rstrip().endswith((",", ":", ";"))
        else:
            self._goes_on = prose.role is Role.CELL or not ends_sentence(prose.text)

    def interrupt(self) -> None:
        """Code, a formula or a picture may stand in the middle of a sentence."""
        self.end_run()
        if last := self._unfinished_paragraph():
            last.role = Role.PART
        self._goes_on = True

    def _unfinished_paragraph(self) -> Prose | None:
        last = self._done[-1] if self._done else None
        return (
            last if last and last.role is Role.PARAGRAPH and not ends_sentence(last.text) else None
        )

    def settled(self) -> Iterator[Prose]:
        """Hands over the runs whose roles can no longer change."""
        done, self._done = self._done[:-1], self._done[-1:]
        return iter(done)

    def rest(self) -> Iterator[Prose]:
        self.end_run()
        done, self._done = self._done, []
        return iter(done)
