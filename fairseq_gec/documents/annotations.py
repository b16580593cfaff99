"""LanguageTool's annotated text: a client has parsed its document into text and markup."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from fairseq_gec.errors import DocumentError
from fairseq_gec.text.alignment import differences
from fairseq_gec.text.edits import Edit, apply_to_text, shifted

_AT = attrgetter("at")


class _Part(NamedTuple):
    at: int  # in the text that is checked
    start: int  # in the client's document
    end: int
    is_text: bool


class Annotated:
    def __init__(self, items: Any) -> None:
        if not isinstance(items, Sequence) or not all(isinstance(e, Mapping) for e in items):
            raise DocumentError("'annotation' must be a list of objects.")
        self._parts: list[_Part] = []
        written, read, at, start = [], [], 0, 0
        for item in items:
            is_text = "text" in item
            own = item.get("text" if is_text else "markup")
            meant = own if is_text else item.get("interpretAs") or ""
            if not isinstance(own, str) or not isinstance(meant, str):
                raise DocumentError("Each annotation needs a string as its 'text' or 'markup'.")
            if meant:
                self._parts.append(_Part(at, start, start + len(own), is_text))
            written.append(own)
            read.append(meant)
            at, start = at + len(meant), start + len(own)
        self.document, self.text = "".join(written), "".join(read)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Of the text that is checked, in the document."""
        first, last = (
            self._parts[self._range(start, end)[0]],
            self._parts[self._range(start, end)[-1]],
        )
        return (
            first.start + (start - first.at) * first.is_text,
            last.start + end - last.at if last.is_text else last.end,
        )

    def replacement(self, start: int, end: int, new: str) -> str | None:
        """For the document's span, with the markup inside it. None, if markup would change."""
        (low, high), edits = self.span(start, end), []
        for old_start, old_end, new_start, new_end in differences(self.text[start:end], new):
            first, last, text = start + old_start, start + old_end, new[new_start:new_end]
            if first == last:
                at = self.span(first - 1, first)[1] if old_start else low
                edits.append(Edit(at, at, text))
                continue
            for number in self._range(first, last):
                part = self._parts[number]
                if not part.is_text:
                    return None
                stop = min(last, part.at + part.end - part.start)
                edits.append(Edit(*self.span(max(first, part.at), stop), text))
                text = ""
        return apply_to_text(self.document[low:high], shifted(edits, -low))

    def _range(self, start: int, end: int) -> range:
        return range(
            bisect_right(self._parts, start, key=_AT) - 1, bisect_left(self._parts, end, key=_AT)
        )
