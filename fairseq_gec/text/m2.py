"""M2 files: tokenised sentences, each with the edits of one or more annotators."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fairseq_gec.errors import InputError
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokens import composed

_NO_EDIT = Edit(-1, -1, "-NONE-")


class Annotation(NamedTuple):
    edit: Edit
    tag: str


@dataclass
class AnnotatedSentence:
    words: list[str]
    annotators: dict[int, list[Annotation]] = field(default_factory=dict)

    def references(self) -> list[list[str]]:
        """Each annotator's corrected sentence."""
        return [self._corrected(each) for each in self.annotators.values()] or [self.words]

    def _corrected(self, annotations: list[Annotation]) -> list[str]:
        edits: list[Edit] = []
        for edit, tag in sorted(annotations, key=lambda annotation: annotation.edit[:2]):
            edit = edit._replace(replacement=corrections(edit)[0])
            repeats = edits and (edit.start < edits[-1].end or edit == edits[-1])
            if tag != "UNK" and not repeats:
                edits.append(edit)
        return apply_to_words(self.words, edits)


def corrections(edit: Edit) -> list[str]:
    """A gold edit may list alternatives, and may write a deletion as -NONE-."""
    return ["" if each == "-NONE-" else each.strip() for each in edit.replacement.split("||")]


def read_m2(path: Path) -> list[AnnotatedSentence]:
    sentences: list[AnnotatedSentence] = []
    for number, line in enumerate(map(composed, read_lines(path)), 1):
        kind, *rest = line.split(maxsplit=1) or [""]
        try:
            if kind == "S":
                sentences.append(AnnotatedSentence(line.split()[1:]))
            elif kind == "A" and sentences:
                _add_annotation(sentences[-1], "".join(rest))
            elif kind:
                raise ValueError("expected a sentence ('S ...') or, after one, an edit ('A ...')")
        except ValueError as error:
            raise InputError(f"{path}, line {number} is not M2: {error}.") from error
    if not sentences:
        raise InputError(f"{path} holds no sentences.")
    return sentences


def _add_annotation(sentence: AnnotatedSentence, line: str) -> None:
    try:
        span, tag, rest = line.split("|||", 2)
        replacement, _, _, annotator = rest.rsplit("|||", 3)
        start, end = map(int, span.split())
        annotations = sentence.annotators.setdefault(int(annotator), [])
    except ValueError:
        raise ValueError("an edit is 'A start end|||tag|||text|||...|||...|||annotator'") from None
    if tag == "noop" or (start, end) == _NO_EDIT[:2]:
        return
    if not 0 <= start <= end <= len(sentence.words):
        raise ValueError(f"the span {span} is outside a sentence of {len(sentence.words)} tokens")
    annotations.append(Annotation(Edit(start, end, replacement), tag))


def format_m2(sentence: AnnotatedSentence) -> Iterator[str]:
    """The lines of one sentence, ending with the blank one."""
    yield f"S {' '.join(sentence.words)}"
    for annotator, annotations in sentence.annotators.items():
        for (start, end, text, _), tag in annotations or [Annotation(_NO_EDIT, "noop")]:
            yield f"A {start} {end}|||{tag}|||{text}|||REQUIRED|||-NONE-|||{annotator}"
    yield ""
