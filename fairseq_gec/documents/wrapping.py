"""Tells a line break that wrapping made from one that the author meant."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from fairseq_gec.text.sentences import ends_sentence, opening_of

NEIGHBOURS = 4  # lines on either side of a break, which show the width
_NARROWEST, _WIDEST = 30, 135
_FULL = 0.88  # of the width: people and `fmt` do not fill every line to the brim
_LONGEST_VERSE, _STANZA = 55, 12  # characters, and lines
_SHORT_WORD = 3  # with a stop it may be an abbreviation, and without one it hardly ends a sentence
_LAST_WORD = regex.compile(r"(?r)(\p{L}+)\.?$")
_FIRST_WORD = regex.compile(r"[ \t>]*([^ \t]*)")
_LETTERS = regex.compile(r"[\p{L}'’ʼ-]+")


@dataclass(frozen=True)
class Wrapping:
    abbreviations: Collection[str]
    may_open_sentence: Callable[[str], bool]  # of a word with a capital

    def runs_on(self, lines: Sequence[str], i: int, is_in_sentence: bool) -> bool:
        """Whether line i of a block goes on in the next. The lines have no space at their ends."""
        line, opening = lines[i], opening_of(lines[i + 1])
        is_ended = ends_sentence(line)
        if is_ended and opening.isupper() and not self._is_abbreviated(line):
            return False
        near = lines[max(i - NEIGHBOURS + 1, 0) : i + NEIGHBOURS + 1]
        width = _width(near)
        is_full = _is_full(line, lines[i + 1], width)
        if is_full and is_wrapped(near):
            return True
        if is_ended:
            is_inner = self._is_abbreviated(line) or not (opening.isupper() or line[-1] == ".")
            return is_full and is_inner and (is_in_sentence or _is_even(near))
        if opening.islower():
            if line.endswith((";", ":")):
                return is_full and _is_even(near) and ends_sentence(lines[i + 1])
            return is_in_sentence and (is_full or any(map(ends_sentence, near[-NEIGHBOURS:])))
        has_lower_line = any(
            opening_of(each).islower() for each in lines[max(i - _STANZA, 0) : i + _STANZA]
        )
        if not is_full or (is_verse(near) and not has_lower_line):
            return False
        last, first = _LAST_WORD.search(line), _LETTERS.search(lines[i + 1])
        is_hanging = line[-1] in "-–—(" or (last and len(last[1]) <= _SHORT_WORD)
        return bool(
            is_hanging or not (opening.isupper() and first and self.may_open_sentence(first[0]))
        )

    def _is_abbreviated(self, line: str) -> bool:
        last = _LAST_WORD.search(line) if line.endswith(".") else None
        return bool(last and (len(last[1]) == 1 or last[1].lower() in self.abbreviations))

    def is_wrap(self, document: str, start: int, position: int, end: int) -> bool:
        """For a break in a paragraph of Markdown, which is a space unless a new thought follows."""
        reach = NEIGHBOURS * _WIDEST
        before = document[max(start, position - reach) : position].splitlines()[-NEIGHBOURS:]
        after = document[position : min(end, position + reach)].strip().splitlines()[:NEIGHBOURS]
        if not (before and after) or ends_sentence(before[-1]) or opening_of(after[0]).islower():
            return True
        lines = [line.rstrip() or "." for line in (*before, *after)]
        return self.runs_on(lines, len(before) - 1, is_in_sentence=True)


def _width(lines: Sequence[str]) -> int:
    """One long word, such as an address, may stand out."""
    return max((len(line) for line in lines if " " in line.strip()), default=0)


def _is_full(line: str, following: str, width: int) -> bool:
    word = _FIRST_WORD.match(following)
    assert word
    needed = len(line) + 1 + len(word[1])
    return width <= _WIDEST and needed > max(_FULL * width, _NARROWEST)


def _is_even(lines: Sequence[str]) -> bool:
    width = _width(lines)
    return all(_is_full(line, following, width) for line, following in pairwise(lines))


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines that stop inside a sentence are full, and some go on in lower case."""
    width = _width(lines)
    inner = [
        pair for pair in pairwise(lines) if not (ends_sentence(pair[0]) or pair[0][-1] in ";:")
    ]
    full = [following for line, following in inner if _is_full(line, following, width)]
    if not any(opening_of(each).islower() and each.lstrip()[0] not in "-*+•" for each in full):
        return False
    return 4 * len(full) >= 3 * len(inner) and (len(full) > 2 or any(map(ends_sentence, lines)))


def is_verse(lines: Sequence[str]) -> bool:
    """Short lines, of which many end no sentence."""
    unfinished = sum(not ends_sentence(line) for line in lines)
    return max(map(len, lines)) <= _LONGEST_VERSE and 2 * unfinished >= max(len(lines), 3)
