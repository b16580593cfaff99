"""Plain text, into which people also paste Markdown, HTML and code. It is read as it arrives."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from fairseq_gec.documents.markdown import read_inline
from fairseq_gec.documents.prose import Prose, Role
from fairseq_gec.documents.runs import Runs
from fairseq_gec.documents.verbatim import Verbatim, looks_like_code
from fairseq_gec.documents.wrapping import NEIGHBOURS, Wrapping, is_verse, is_wrapped
from fairseq_gec.errors import DocumentError
from fairseq_gec.text.sentences import ends_sentence, opening_of, split_lines

_PREFIX = regex.compile(
    r"""
    [\s\ufeff]*+ (?P<quote>(?:>\s*+)*+)
    (?: (?P<heading>\#{1,6}\s++)
      | (?P<item>(?:
            (?:[-*+]|\(?\d{1,3}(?:\.\d{1,3})*+[.)]|\d{1,2}(?:\.\d{1,2})++(?=\s+\p{Lu})
              |\(?(?:\p{L}|[ivx]{1,4})\)|[IVX]{1,4}\.|\[[ xX]\]|\[\^\w+\]:)\s++
          | [•◦▪▫●○■□‣⁃·►➤→✓✔☐]\s*+
        )++)
    )?
    """,
    regex.VERBOSE,
)
_MARKUP = regex.compile(r"[*_`\[<&~\\$]")
_CELL = regex.compile(r"(?:`[^`]{1,200}`|\\\||(?! {4})[^|\t])++")
_COLUMNS = regex.compile(r"\||\S(?: *+\t| {4})")
_UNDERLINE = regex.compile(r"\s*([-=~^*#])\1{2,}")
_INDENT = ("    ", "\t")


class _Line(NamedTuple):
    start: int
    text: str  # without the space at its end
    prefix: regex.Match[str]  # its indentation and its marker

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class PlainText:
    """Remembers what one part of a document leaves open for the next."""

    def __init__(self, wrapping: Wrapping, joins_lines: bool = True) -> None:
        self._wrapping, self._joins_lines = wrapping, joins_lines
        self._runs, self._verbatim = Runs(""), Verbatim()
        self._introduces = False  # whether the last block ended in a colon

    def read(self, part: str) -> Iterator[Prose]:
        """A part is whole lines."""
        self._runs.document = part
        block: list[_Line] = []
        for start, text in split_lines(part):
            if not self._joins_lines:
                self._runs, self._verbatim = Runs(part), Verbatim()
            is_hidden = self._verbatim.hides(text)
            if not is_hidden and (text := text.rstrip()):
                prefix = _PREFIX.match(text)
                assert prefix
                if prefix.end() < len(text):
                    block.append(_Line(start, text, prefix))
                    if self._joins_lines:
                        continue
            yield from self._block(block, bool(is_hidden and _UNDERLINE.fullmatch(text.rstrip())))
            block = []
            if is_hidden and not _UNDERLINE.fullmatch(text.rstrip()):
                self._runs.interrupt()
            yield from self._runs.settled() if self._joins_lines else self._runs.rest()
        yield from self._block(block)
        yield from self._runs.rest()

    def _block(self, lines: list[_Line], is_underlined: bool = False) -> Iterator[Prose]:
        """Lines with no blank one between them."""
        if not lines:
            return
        texts = [line.text for line in lines]
        if self._joins_lines and self._is_code(lines, texts):
            self._runs.interrupt()
            return
        first = 0
        for i, line in enumerate(lines):
            if i + 1 < len(lines) and self._runs_on(lines, texts, first, i):
                continue
            role = self._role(lines, texts, first, i)
            if is_underlined and i + 1 == len(lines):
                role = Role.HEADING
            start = lines[first].start + lines[first].prefix.end()
            if first == i and _COLUMNS.search(line.text, line.prefix.end()):
                for cell in _CELL.finditer(self._runs.document, start, line.end):
                    yield from self._add(*cell.span(), Role.CELL, False)
            else:
                yield from self._add(start, line.end, role, first == 0)
            first = i + 1
        self._introduces = texts[-1].endswith(":")

    def _is_code(self, lines: list[_Line], texts: list[str]) -> bool:
        if lines[0].prefix["item"] or not all(text.startswith(_INDENT) for text in texts):
            return False
        return self._introduces or self._verbatim.has_seen_markdown or looks_like_code(texts)

    def _runs_on(self, lines: list[_Line], texts: list[str], first: int, i: int) -> bool:
        opening, following = lines[first].prefix, lines[i + 1].prefix
        if opening["heading"] or following["heading"]:
            return False
        if following["item"]:  # wrapping may also put a dash or a number first
            after = lines[i + 2].prefix["item"] if i + 2 < len(lines) else None
            if opening["item"] or after or ends_sentence(texts[i]) or texts[i][-1] in ":;":
                return False
            if not is_wrapped(texts[max(i - NEIGHBOURS, 0) : i + NEIGHBOURS]):
                return False
        if opening["quote"].count(">") != following["quote"].count(">"):
            return False
        is_indented = following.end() >= opening.end() and not following["item"]
        if opening["item"] and is_indented and opening_of(texts[i + 1]).islower():
            return True
        is_in_sentence = bool(
            first < i
            or opening["item"]
            or texts[i][-1] == ","
            or not opening_of(texts[i]).islower()
        )
        return self._wrapping.runs_on(texts, i, is_in_sentence) and not any(
            _COLUMNS.search(line.text, line.prefix.end()) for line in lines[i : i + 2]
        )

    def _role(self, lines: list[_Line], texts: list[str], first: int, last: int) -> Role:
        prefix = lines[first].prefix
        if prefix["heading"]:
            self._verbatim.has_seen_markdown = True
            return Role.HEADING
        if prefix["item"]:
            return Role.ITEM
        if first == last and ends_sentence(texts[last]) and opening_of(texts[last]).isupper():
            return Role.PARAGRAPH
        near = texts[max(first - NEIGHBOURS, 0) : last + NEIGHBOURS + 1]
        return Role.LINE if is_verse(near) and not is_wrapped(near) else Role.PARAGRAPH

    def _add(self, start: int, end: int, role: Role, is_apart: bool) -> Iterator[Prose]:
        runs, text = self._runs, self._runs.document[start:end]
        runs.role, runs.check = role, None
        if _MARKUP.search(text):
            try:
                yield from read_inline(runs, start, end)
            except DocumentError:  # plain text is never refused for its markup
                runs.discard()
            runs.end_run(is_apart)
        elif "\n" in text or "\r" in text or text[0].isspace():
            runs.text(start, end)
            runs.end_run(is_apart)
        else:
            runs.add(Prose.verbatim(text, start, role), is_apart)
