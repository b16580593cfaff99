"""A run of prose, and the way from edits of its text back to edits of the document."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter
from os.path import commonprefix
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from fairseq_gec.text.alignment import differences
from fairseq_gec.text.edits import Edit

_RESERVED = regex.compile(r"[<>&*_\[\]{}|#~$\\\r\n]")  # some syntax gives each a meaning
_UNFINISHED_MARKUP = regex.compile(r"(?r)[<&\\][^\s<&\\]{0,32}$")
_MARKER = regex.compile(r" *(?:[-+]|\d+[.)])")
_OUTER_SIGNS = regex.compile(r"(?s)(\W*)(.*?)(\W*)")

# Whether the markup survives an edit of the document, after those that are made already.
Check = Callable[[Sequence[Edit], Sequence[Edit]], bool]


class Role(Enum):
    PARAGRAPH = auto()
    PART = auto()  # of a sentence that begins or goes on elsewhere, as before a list
    HEADING = auto()
    ITEM = auto()
    CELL = auto()
    CAPTION = auto()
    LINE = auto()  # of verse, a subtitle or an address


class Kind(Enum):
    TEXT = auto()  # the same in the prose as in the document
    SYMBOL = auto()  # written in another way, as &quot; is
    WRAP = auto()  # a line break that stands for a space
    BREAK = auto()  # one that the author meant, which also reads as a space


class Piece(NamedTuple):
    kind: Kind
    at: int  # in the prose
    start: int  # in the document, as are the rest
    end: int
    before: int  # where the marks that open just before it start
    after: int  # where those that close just after it end

    @property
    def is_break(self) -> bool:
        return self.kind in (Kind.WRAP, Kind.BREAK)


@dataclass(slots=True)
class Prose:
    text: str
    role: Role
    pieces: Sequence[Piece]
    literals: dict[int, int] = field(default_factory=dict)  # starts and ends of what is no word
    check: Check | None = None

    @classmethod
    def verbatim(cls, text: str, start: int = 0, role: Role = Role.PARAGRAPH) -> Prose:
        end = start + len(text)
        return cls(text, role, [Piece(Kind.TEXT, 0, start, end, start, end)])

    def is_break(self, position: int) -> bool:
        """Whether the author ended a line at this space."""
        return position >= 0 and self.pieces[self._index(position)].kind is Kind.BREAK

    def place(self, edits: Iterable[Edit]) -> Iterator[tuple[Edit, list[Edit]]]:
        """Each edit that harms no markup, with its parts in the document. None spans a line."""
        made: list[Edit] = []
        spans = list(self.literals.items())
        for edit in edits:
            nearest = bisect_right(spans, (edit.end,)) - 1
            if nearest >= 0 and edit.start < spans[nearest][1]:
                continue
            parts = self._in_document(edit)
            if not parts or (made and parts[0].start < made[-1].end):
                continue
            if self.check is None or self.check(made, parts):
                made += parts
                yield edit, parts

    def span_in_document(self, start: int, end: int) -> tuple[int, int]:
        first, last = self.pieces[self._index(start)], self.pieces[self._index(end - 1)]
        return (
            first.start + (start - first.at) * (first.kind is Kind.TEXT),
            last.start + end - last.at if last.kind is Kind.TEXT else last.end,
        )

    def _index(self, position: int) -> int:
        return bisect_right(self.pieces, position, key=attrgetter("at")) - 1

    def _end_of(self, index: int) -> int:
        return self.pieces[index + 1].at if index + 1 < len(self.pieces) else len(self.text)

    def _in_document(self, edit: Edit) -> list[Edit]:
        if _RESERVED.search(self.text[edit.start : edit.end] + edit.replacement):
            return []
        if _UNFINISHED_MARKUP.search(self.text, max(edit.start - 40, 0), edit.start):
            return []
        by_line = self._by_line(edit)
        if any(map(self._makes_marker, by_line)):
            return []
        parts = [self._in_piece(part) for each in by_line for part in self._cut(each)]
        return [] if None in parts else list(filter(None, parts))

    def _makes_marker(self, edit: Edit) -> bool:
        starts_line = edit.start == 0 or self.pieces[self._index(edit.start - 1)].is_break
        new = edit.replacement + self.text[edit.end : edit.end + 8]
        return starts_line and bool(_MARKER.match(new)) and not _MARKER.match(self.text, edit.start)

    def _by_line(self, edit: Edit) -> list[Edit]:
        """Each line break in or beside the edit takes the place of one of its new spaces."""
        start = edit.start - (self.text[edit.start - 1 : edit.start] == " ")
        end = edit.end + (self.text[edit.end : edit.end + 1] == " ")
        pieces = self.pieces[self._index(start) : self._index(end - 1) + 1]
        breaks = [piece.at for piece in pieces if piece.is_break]
        if not breaks:
            return [edit]
        new = self.text[start : edit.start] + edit.replacement + self.text[edit.end : end]
        parts = []
        for position in breaks:
            left, right = self.text[start:position], self.text[position + 1 : end]
            costs = [
                (
                    Levenshtein.distance(left, new[:i]) + Levenshtein.distance(right, new[i + 1 :]),
                    -i,
                )
                for i, character in enumerate(new)
                if character == " "
            ]
            if not costs:
                return []
            cut = -min(costs)[1]
            parts.append(Edit(start, position, new[:cut], edit.confidence))
            start, new = position + 1, new[cut + 1 :]
        parts.append(Edit(start, end, new, edit.confidence))
        trimmed = map(self._without_common_spaces, parts)
        return [part for part in trimmed if self.text[part.start : part.end] != part.replacement]

    def _without_common_spaces(self, edit: Edit) -> Edit:
        start, end, new, confidence = edit
        if commonprefix([self.text[start:end], new]).startswith(" "):
            start, new = start + 1, new[1:]
        if self.text[start:end].endswith(" ") and new.endswith(" "):
            end, new = end - 1, new[:-1]
        return Edit(start, end, new, confidence)

    def _cut(self, edit: Edit) -> Iterator[Edit]:
        """Into parts that markup does not interrupt. New signs at a word's edge are apart too."""
        start, end, new, confidence = edit
        old, first = self.text[start:end], self._index(start)
        changes = [(0, len(old), 0, len(new))]
        if end > self._end_of(first):
            changes = list(differences(old, new))
        for old_start, old_end, new_start, new_end in changes:
            low, high, text = start + old_start, start + old_end, new[new_start:new_end]
            signs = _OUTER_SIGNS.fullmatch(text)
            assert signs
            opening, word, closing = signs.groups()
            piece = self.pieces[self._index(low)]
            is_word = word and low < high and (self.text[low] + self.text[high - 1]).isalnum()
            if is_word and opening and low == piece.at and piece.before < piece.start:
                yield Edit(low, low, opening, confidence)
                text = word + closing
            ends_piece = high == self._end_of(self._index(low))
            if is_word and closing and ends_piece and piece.end < piece.after:
                yield Edit(low, high, text.removesuffix(closing), confidence)
                low, text = high, closing
            while high > (cut := self._end_of(self._index(low))) and not text:
                yield Edit(low, cut, "", confidence)
                low = cut
            yield Edit(low, high, text, confidence)

    def _in_piece(self, edit: Edit) -> Edit | None:
        index = self._index(edit.start)
        piece, piece_end = self.pieces[index], self._end_of(index)
        if edit.start == edit.end and edit.start in (piece.at, piece_end):
            position = self._between_pieces(edit, index + (edit.start == piece_end))
            return edit._replace(start=position, end=position)
        if piece.is_break or edit.end > piece_end:
            return None
        if piece.kind is Kind.SYMBOL:
            is_whole = (edit.start, edit.end) == (piece.at, piece_end)
            return edit._replace(start=piece.start, end=piece.end) if is_whole else None
        is_emptied = not (
            edit.replacement.strip()
            or self.text[piece.at : edit.start].strip()
            or self.text[edit.end : piece_end].strip()
        )
        if is_emptied and self._stands_alone(index):
            return None
        shift = piece.start - piece.at
        return edit._replace(start=edit.start + shift, end=edit.end + shift)

    def _stands_alone(self, index: int) -> bool:
        """Whether a piece is all that its line, or a pair of marks, holds."""
        piece, last = self.pieces[index], len(self.pieces) - 1
        opens = index == 0 or piece.before < piece.start or self.pieces[index - 1].is_break
        closes = index == last or piece.end < piece.after or self.pieces[index + 1].is_break
        return opens and closes

    def _between_pieces(self, insertion: Edit, index: int) -> int:
        """Letters join their word. All else goes outside the marks, as in `**word**,`."""
        at, new = insertion.start, insertion.replacement
        if index > 0 and (self.text[at - 1] + new[:1]).isalnum():
            return self.pieces[index - 1].end
        if index < len(self.pieces) and (new[-1:] + self.text[at]).isalnum():
            return self.pieces[index].start
        if index == 0 or self.pieces[index - 1].is_break:
            return self.pieces[index].before
        return self.pieces[index - 1].after
