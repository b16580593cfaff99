"""Where a sentence's edits are shown. Each gets a word to stand on, and no two share one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fairseq_gec.documents.prose import Prose
from fairseq_gec.text.edits import Edit, apply_to_text, shifted
from fairseq_gec.text.spacing import place_edits, rewords
from fairseq_gec.text.tokens import Token, is_punctuation


@dataclass
class Span:
    """Tokens, with the numbers of the edits among them: nearly always one."""

    start: int
    end: int
    edits: list[int]


def spans_of(edits: Sequence[Edit], tokens: Sequence[Token], prose: Prose) -> Iterator[Span]:
    def is_free(i: int, number: int) -> bool:
        taken = spans[-1].end if spans else 0
        following = edits[number + 1].start if edits[number + 1 :] else len(tokens)
        return taken <= i < following and tokens[i].start not in prose.literals

    spans: list[Span] = []
    for number, edit in enumerate(edits):
        start, end = edit.start, edit.end
        is_bare = not rewords(tokens, edit)
        if is_bare:
            free = [i for i in (start - 1, end) if is_free(i, number)]
            # An emoji is avoided: some clients miscount it.
            words = [i for i in free if tokens[i].text[0].isalnum()]
            signs = [i for i in free if is_punctuation(tokens[i].text)]
            beside = (words or signs or free or [min(start, len(tokens) - 1)])[0]
            start, end = min(start, beside), max(end, beside + 1)
        last = edits[number - 1] if number else None
        shares_space = last and last.end == edit.start and is_bare and not rewords(tokens, last)
        if spans and (start < spans[-1].end or shares_space):
            spans[-1].end = max(end, spans[-1].end)
            spans[-1].edits.append(number)
        else:
            spans.append(Span(start, end, [number]))
    return iter(spans)


def in_document(edits: Sequence[Edit], tokens: Sequence[Token], prose: Prose) -> list[Edit]:
    """Edits of tokens as edits of the document. Those that would harm its markup are left out."""
    placed = prose.place(place_edits(prose.text, tokens, edits))
    return [part for _, parts in placed for part in parts]


def replaced(document: str, start: int, end: int, edits: Sequence[Edit]) -> str:
    return apply_to_text(document[start:end], shifted(edits, -start))
