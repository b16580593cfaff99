"""Writes changes into a Word file as tracked ones, each with a comment."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count
from operator import attrgetter

import regex
from lxml import etree

from fairseq_gec.documents.word.package import Element
from fairseq_gec.documents.word.reading import Paragraph, Segment, Use, WordFile
from fairseq_gec.text.alignment import differences
from fairseq_gec.text.edits import Edit

AUTHOR = "fairseq-gec"
_PIECE = regex.compile(r"(?s)\w+(?:['’ʼ]\w+)*|.")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_START = attrgetter("start")


def with_tracked_changes(file: WordFile, changes: Iterable[tuple[Edit, str]]) -> bytes:
    """Each change is an edit of the file's text, with its comment. They are in order."""
    tracker, paragraphs = _Tracker(file), (each for each in file.paragraphs if each.segments)
    paragraph = next(paragraphs, None)
    for edit, comment in changes:
        while paragraph and paragraph.segments[-1].end < edit.end:
            paragraph = next(paragraphs, None)
        if paragraph:
            tracker.change(paragraph, list(_trimmed(file.document.text, edit)), comment)
    return file.package.to_bytes()


def _trimmed(text: str, edit: Edit) -> Iterator[Edit]:
    """Only the words and signs that differ."""
    old, new = _PIECE.findall(text[edit.start : edit.end]), _PIECE.findall(edit.replacement)
    for start, end, new_start, new_end in differences(old, new):
        low, high = (edit.start + len("".join(old[:n])) for n in (start, end))
        yield Edit(low, high, "".join(new[new_start:new_end]))


class _Tracker:
    def __init__(self, file: WordFile) -> None:
        self._file, self._w, package = file, file.w, file.package
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._comments = next(iter(package.related(file.main, "comments")), None)
        parts = map(package.part, filter(None, (*file.parts, self._comments)))
        taken = (each.get(f"{file.w}id", "") for part in parts for each in part.iter(f"{file.w}*"))
        self._ids = map(str, count(1 + max(map(int, filter(str.isdecimal, taken)), default=0)))

    def change(self, paragraph: Paragraph, edits: list[Edit], comment: str) -> None:
        if not edits or not all(_is_in_text(paragraph.segments, edit) for edit in edits):
            return
        marks = [mark for edit in edits for mark in self._tracked(paragraph.segments, edit)]
        self._file.package.changed.add(paragraph.part)
        if paragraph.may_have_comments:
            self._comment(marks[0], marks[-1], comment)

    def _tracked(self, segments: list[Segment], edit: Edit) -> list[Element]:
        """The elements that now hold the edit."""
        first, last = (self._cut(segments, offset) for offset in edit[:2])
        runs = [self._alone(each.element) for each in segments[first:last]]
        marks = list(map(self._deleted, runs))
        if not edit.replacement:
            return marks
        new = self._revision("ins")
        if runs:
            marks[-1].addnext(new)
        elif first and segments[first - 1].use is Use.TEXT:
            runs = [self._alone(segments[first - 1].element)]
            self._outside_link(self._outer(runs[0]), edit.replacement).addnext(new)
        else:
            runs = [self._alone(segments[first].element)]
            self._outer(runs[0]).addprevious(new)
        new.append(run := self._emptied(runs[0]))
        self._text(run, edit.replacement)
        if marks:  # what is added next at this place follows the new words
            segments[last - 1] = segments[last - 1]._replace(element=run[-1])
        return [*marks, new]

    def _cut(self, segments: list[Segment], offset: int) -> int:
        """The number of the segment that starts there, after any that spans it is cut in two."""
        number = bisect_left(segments, offset, key=_START)
        if number and (whole := segments[number - 1]).end > offset:
            head, size = whole.element, offset - whole.start
            head.set(_SPACE, "preserve")
            head.addnext(tail := deepcopy(head))
            head.text, tail.text = head.text[:size], head.text[size:]
            segments[number - 1] = whole._replace(end=offset)
            segments.insert(number, whole._replace(start=offset, element=tail))
        return number

    def _alone(self, text: Element) -> Element:
        """The run of the text, with all else moved to runs of their own."""
        run = self._isolated(text)
        if self._outer(run) is not run:
            self._isolated(run)
        return run

    def _isolated(self, child: Element) -> Element:
        parent = child.getparent()
        before = [e for e in child.itersiblings(preceding=True) if e.tag != f"{self._w}rPr"]
        for moved, add in (
            (before[::-1], parent.addprevious),
            ([*child.itersiblings()], parent.addnext),
        ):
            if moved:
                add(twin := self._emptied(parent))
                twin.extend(moved)
        return parent

    def _emptied(self, element: Element) -> Element:
        """A run or an insertion with the same properties."""
        twin = element.makeelement(element.tag, element.attrib)
        twin.extend(map(deepcopy, element.findall(f"{self._w}rPr")))
        for each in twin.iter(f"{self._w}*"):
            if f"{self._w}id" in each.attrib:
                each.set(f"{self._w}id", next(self._ids))
        return twin

    def _outer(self, element: Element) -> Element:
        """Or the tracked change that it stands in."""
        changes = [self._w + name for name in ("ins", "moveTo", "del")]
        while element.getparent().tag in changes:
            element = element.getparent()
        return element

    def _outside_link(self, element: Element, added: str) -> Element:
        parent = element.getparent()
        ends_link = parent.tag == f"{self._w}hyperlink" and element.getnext() is None
        return parent if ends_link and not added[0].isalnum() else element

    def _deleted(self, run: Element) -> Element:
        run.addprevious(deletion := self._revision("del"))
        deletion.append(run)
        run[-1].tag = f"{self._w}delText"
        return self._outer(deletion)

    def _revision(self, name: str) -> Element:
        values = {"id": next(self._ids), "author": AUTHOR, "date": self._date}
        return self._element(name, **values)

    def _element(self, name: str, **values: str) -> Element:
        attributes = {self._w + key: value for key, value in values.items()}
        return etree.Element(self._w + name, attributes, {"w": self._w[1:-1]})

    def _text(self, run: Element, text: str) -> None:
        etree.SubElement(run, f"{self._w}t", {_SPACE: "preserve"}).text = text

    def _comment(self, first: Element, last: Element, text: str) -> None:
        package, comment = self._file.package, self._revision("comment")
        self._comments = self._comments or package.add(
            self._file.main, "comments", self._element("comments")
        )
        package.part(self._comments).append(comment)
        package.changed.add(self._comments)
        self._text(etree.SubElement(etree.SubElement(comment, f"{self._w}p"), f"{self._w}r"), text)
        number, reference = comment.get(f"{self._w}id"), self._element("r")
        reference.append(self._element("commentReference", id=number))
        first.addprevious(self._element("commentRangeStart", id=number))
        last.addnext(reference)
        last.addnext(self._element("commentRangeEnd", id=number))


def _is_in_text(segments: list[Segment], edit: Edit) -> bool:
    near = segments[max(bisect_left(segments, edit.start, key=_START) - 1, 0) :]
    near = near[: bisect_left(near, edit.end + 1, key=_START)]
    if edit.start == edit.end:
        return any(each.use is Use.TEXT for each in near)
    return all(e.use is Use.TEXT for e in near if e.start < edit.end and edit.start < e.end)
