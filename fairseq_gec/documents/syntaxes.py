"""The syntaxes by their names, and the file extensions that choose them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fairseq_gec.documents.html import read_html
from fairseq_gec.documents.markdown import read_markdown
from fairseq_gec.documents.plain import PlainText
from fairseq_gec.documents.prose import Prose
from fairseq_gec.documents.subtitles import read_subtitles
from fairseq_gec.documents.wrapping import Wrapping
from fairseq_gec.errors import DocumentError, InputError
from fairseq_gec.text.files import suffix_of

Reader = Callable[[str], Iterator[Prose]]  # of one document
MAX_DOCUMENT = 64_000_000  # characters, in a syntax that is read whole
STREAMED = ("text", "lines")  # their readers take a document in parts
_READERS: dict[str, Callable[[Wrapping], Reader]] = {
    "text": lambda wrapping: PlainText(wrapping).read,
    "lines": lambda wrapping: PlainText(wrapping, joins_lines=False).read,
    "markdown": lambda wrapping: partial(read_markdown, wrapping=wrapping),
    "html": lambda _: read_html,
    "subtitles": lambda _: read_subtitles,
}
_BY_EXTENSION = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
}


class Document(NamedTuple):
    """A whole one. The offsets of its runs are in `text`."""

    text: str
    read: Callable[[Wrapping], Iterator[Prose]]

    @classmethod
    def of(cls, text: str, syntax: str = "text") -> Document:
        check_size(len(text), syntax)
        return cls(text, lambda wrapping: new_reader(syntax, wrapping)(text))


def syntax_of(path: Path) -> str:
    return _BY_EXTENSION.get(suffix_of(path), "text")


def is_word_file(name: str | None) -> bool:
    return Path(name or "").suffix.lower() in (".docx", ".docm", ".dotx", ".doc")


def new_reader(syntax: str, wrapping: Wrapping) -> Reader:
    if syntax not in _READERS:
        raise InputError(f"Unknown syntax {syntax!r}: choose {', '.join(_READERS)}.")
    return _READERS[syntax](wrapping)


def check_size(characters: int, syntax: str) -> None:
    if characters > MAX_DOCUMENT and syntax not in STREAMED:
        raise DocumentError(f"As {syntax}, a document has at most {MAX_DOCUMENT} characters.")
