"""Sentences in running text, and chunks of a sentence that is too long for a model."""

from collections.abc import Collection, Iterator, Sequence

import regex

from fairseq_gec.text.tokens import Token, has_line_break, is_punctuation

_CLOSERS = ('"', "»", "”", ")", "]")
_MOST_CLOSERS = 3  # between a full stop and the next sentence
_INNER_STOP = regex.compile(r"[.!?…][^\p{L}\d]*+\p{Lu}")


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
