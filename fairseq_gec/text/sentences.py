"""Sentences in running text, and chunks of a sentence that is too long for a model."""

from collections.abc import Collection, Iterator, Sequence

import regex

from fairseq_gec.text.tokens import Token, has_line_break, is_punctuation

_CLOSERS = ('"', "»", "”", ")", "]")
_MOST_CLOSERS = 3  # between a full stop and the next sentence
_INNER_STOP = regex.compile(r"[.!?…][^\p{L}\d]*+\p{Lu}")
_END = regex.compile(r"""(?r)[.!?…](?:["»”“’')\]*_~\s]|</\w+>){0,8}$""")
_OPENING = regex.compile(r"(?:</?\w[^<>]{0,200}>|\W|_){0,40}+(\w?)")
_LINE = regex.compile(r"([^\r\n]*+)(?:\r\n?|\n)|([^\r\n]++)")


def split_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line's offset and text, without its end."""
    return ((match.start(), match[1] or match[2] or "") for match in _LINE.finditer(text))


def ends_sentence(text: str) -> bool:
    """Whether a stop comes last, but for quotes, brackets and markup."""
    return text.endswith(".") or bool(_END.match(text[-60:]))


def opening_of(text: str) -> str:
    """The first letter or digit, past signs and markup."""
    return text[:1] if text[:1].isalnum() else _OPENING.match(text)[1]  # type: ignore[index]


def may_hold_several(text: str) -> bool:
    """False only for a text that is exactly one sentence."""
    return not text.strip() or has_line_break(text) or bool(_INNER_STOP.search(text))


def split_sentences(
    text: str, tokens: Sequence[Token], abbreviations: Collection[str]
) -> Iterator[list[Token]]:
    start = 0
    for i in range(1, len(tokens)):
        gap = text[tokens[i - 1].end : tokens[i].start]
        if has_line_break(gap) or (gap and _ends_before(tokens, i, abbreviations)):
            yield list(tokens[start:i])
            start = i
    if tokens:
        yield list(tokens[start:])


def _ends_before(tokens: Sequence[Token], i: int, abbreviations: Collection[str]) -> bool:
    stop = i - 1
    while stop > max(0, i - 1 - _MOST_CLOSERS) and tokens[stop].text in _CLOSERS:
        stop -= 1
    if stop == 0 or tokens[stop].text[-1] not in ".!?…":
        return False
    before = tokens[stop - 1].text
    is_initial = len(before) == 1 and before.isupper()
    if tokens[stop].text == "." and (is_initial or before.lower() in abbreviations):
        return False
    following = (token.text for token in tokens[i : i + 3] if not is_punctuation(token.text))
    return next(following, "")[:1].isupper()


def split_chunks(words: Sequence[str], sizes: Sequence[int], limit: int) -> Iterator[range]:
    """Cover the words with chunks whose sizes sum to at most `limit`, cut after punctuation."""
    start = 0
    while start < len(words):
        end, size = start + 1, sizes[start]
        while end < len(words) and size + sizes[end] <= limit:
            size += sizes[end]
            end += 1
        if end < len(words):
            late_cuts = range(end, (start + end) // 2, -1)
            stops = [cut for cut in late_cuts if words[cut - 1] in (".", "!", "?")]
            pauses = [cut for cut in late_cuts if words[cut - 1] in (",", ";", ":")]
            end = (stops or pauses or [end])[0]
        yield range(start, end)
        start = end
