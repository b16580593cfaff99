"""Turn edits of tokens into edits of the user's string, with the spaces that new tokens need."""

from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import Token, has_line_break, is_punctuation

_QUOTES = '"«»“”„'


class _Glue(NamedTuple):
    """Whether a token stands against its neighbours without a space."""

    left: bool = False
    right: bool = False


def place_edits(
    text: str, tokens: Sequence[Token], edits: Iterable[Edit], tokenized: bool = False
) -> Iterator[Edit]:
    """`tokens` are one sentence of `text`, and `edits` count in them."""
    quotes = position = 0  # straight quotes in the corrected sentence, up to this token
    for edit in _merge_touching(tokens, edits):
        if not tokenized:  # a corpus may have the figure dash for a dash; running text should not
            edit = edit._replace(replacement=edit.replacement.replace("‒", "—"))
        quotes += sum(token.text == '"' for token in tokens[position : edit.start])
        if _keeps_spacing(tokens, edit):
            placed = edit._replace(start=tokens[edit.start].start, end=tokens[edit.start].end)
        else:
            placed = _respace(text, tokens, edit, tokenized, inside_quotes=quotes % 2 == 1)
        quotes, position = quotes + edit.replacement.count('"'), edit.end
        if text[placed.start : placed.end] != placed.replacement:
            yield placed


def rewords(tokens: Sequence[Token], edit: Edit) -> bool:
    """Whether both of its sides start and end with a word, so that the spaces around it stay."""
    sides = [token.text for token in tokens[edit.start : edit.end]], edit.replacement.split()
    return all(side and not (is_punctuation(side[0]) or is_punctuation(side[-1])) for side in sides)


def _keeps_spacing(tokens: Sequence[Token], edit: Edit) -> bool:
    if edit.end - edit.start != 1 or len(edit.replacement.split()) != 1:
        return False
    old, new = tokens[edit.start].text, edit.replacement
    neighbours = tokens[max(edit.start - 1, 0) : edit.end + 1 : 2]
    return (
        not (is_punctuation(old) or is_punctuation(new))
        or (old in _QUOTES and new in _QUOTES)
        or all(token.text.isdigit() for token in neighbours)  # as in 5–7
    )


def _merge_touching(tokens: Sequence[Token], edits: Iterable[Edit]) -> list[Edit]:
    """Two edits cannot both decide the space between them."""
    merged: list[Edit] = []
    for edit in edits:
        while merged and merged[-1].end == edit.start:
            both = merged[-1], edit
            if all(_keeps_spacing(tokens, e) for e in both) or any(
                rewords(tokens, e) for e in both
            ):
                break
            last = merged.pop()
            words = f"{last.replacement} {edit.replacement}".strip()
            edit = Edit(last.start, edit.end, words, min(last.confidence, edit.confidence))
        merged.append(edit)
    return merged


def _respace(
    text: str, tokens: Sequence[Token], edit: Edit, tokenized: bool, inside_quotes: bool
) -> Edit:
    """Rewrite all that lies between the tokens on either side of the edit."""
    has_left, has_right = edit.start > 0, edit.end < len(tokens)
    start = tokens[edit.start - 1].end if has_left else tokens[0].start
    end = tokens[edit.end].start if has_right else tokens[-1].end
    old = text[start:end]
    first_gap, last_gap = old[: len(old) - len(old.lstrip())], old[len(old.rstrip()) :]

    words = edit.replacement.split()
    parts = [("", _glue_in_text(text, tokens[edit.start - 1]))] if has_left else []
    for word in words:
        closes = inside_quotes or not has_right or is_punctuation(tokens[edit.end].text)
        parts.append((word, _Glue(closes, not closes) if word == '"' else _glue(word)))
        inside_quotes ^= word == '"'
    parts += [("", _glue_in_text(text, tokens[edit.end]))] if has_right else []

    new = parts[0][0] if parts else ""
    for i in range(1, len(parts)):
        if tokenized or not (parts[i - 1][1].right or parts[i][1].left):
            is_first, is_last = has_left and i == 1, has_right and i == len(parts) - 1
            new += (first_gap if is_first else "") or (last_gap if is_last else "") or " "
        new += parts[i][0]
    if has_line_break(old) and not has_line_break(new):  # never a model's to remove
        return Edit(start, start, "", edit.confidence)

    head = len(commonprefix([first_gap, new]))
    tail = len(commonprefix([last_gap[::-1], new[head:][::-1], old[head:][::-1]]))
    return Edit(start + head, end - tail, new[head : len(new) - tail], edit.confidence)


def _glue(word: str) -> _Glue:
    if word == "-":
        return _Glue(True, True)
    return _Glue(is_punctuation(word) and word[0] in ",.;:!?…)»”", word in "(«„“")


def _glue_in_text(text: str, token: Token) -> _Glue:
    """A sign that has no fixed side, such as a straight quote, keeps the side that it has."""
    if token.text[0].isalnum() or token.text in "—–‒":
        return _Glue()
    if token.text[0] in ",.;:!?…)»”(«„":
        return _glue(token.text)
    before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
    return _Glue(bool(before.strip()), after.isalnum())
