"""Tokens that know where they stand in the user's text."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

CACHED_WORDS = 2**18  # a corpus is mostly repeats of this many
CACHED_READINGS = 24_000  # a model keeps a dozen such caches, of larger entries
_INVISIBLE = r"\u00ad\u200b-\u200f\u2060\ufeff"
_LETTERS = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}_{_INVISIBLE}]*"
_TOKEN = regex.compile(
    rf"""
    \p{{L}}++(?=,?\ )                                        # most words, quickly
    | `[^`\n]{{1,200}}`(?!\p{{L}})                          # code
    | (?:[a-z]{{2,10}}://|www\.)[^\s<>"«»]*[^\s<>"«».,;:!?)\]]  # address
    | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+                   # e-mail
    | </?[A-Za-z][^<>\n]{{0,200}}> | &\#?[a-z0-9]{{2,8}};   # markup
    | [A-Za-z0-9_]+(?:[./\\][A-Za-z0-9_]+)+(?![\p{{L}}\d]|[,:]\d|-\p{{L}})  # file name, domain
    | [\#@]?{_LETTERS}(?:(?:['’ʼ`‘-]|(?<=\d)[.,:/](?=\d)){_LETTERS})*  # word, number
    | [.!?]+ | -+ | [:;]-?\)+
    | (?!\s)\X
    """,
    regex.VERBOSE,
)
_UNSPACED = regex.compile(r"[^\s\x1c-\x1f]+")
_STRESS_AND_INVISIBLE = regex.compile(rf"(?<=\p{{Cyrillic}})[\u0300\u0301]|[{_INVISIBLE}]")
_APOSTROPHE = regex.compile(r"(?<=\p{L})[’ʼ`‘](?=\p{L})")
_MOST_MARKS = 30  # on one letter, as in Unicode's stream-safe text
_HEAP_OF_MARKS = regex.compile(rf"(\p{{M}}{{{_MOST_MARKS},}})")
_NEEDLESS_SPACE = regex.compile(r" (?=[,.;:!?…)»”])|(?<=[(«„]) ")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Split raw text. Only white space lies between the tokens."""
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text)]


def spaced(text: str) -> str:
    """The tokens of `tokenize` with a space between them, quickly."""
    may_hold_spaces = "`" in text or "<" in text  # code and markup
    return _spaced(text) if may_hold_spaces else " ".join(map(_spaced_word, text.split()))


def _spaced(text: str) -> str:
    return " ".join(" ".join(_TOKEN.findall(text)).split())


_spaced_word = lru_cache(CACHED_WORDS)(_spaced)


def detokenize(text: str) -> str:
    """Roughly as people write: for models that never saw tokenised text."""
    return _NEEDLESS_SPACE.sub("", text)


def split_on_spaces(text: str) -> list[Token]:
    """The tokens of text that is tokenised already."""
    return [Token(match[0], *match.span()) for match in _UNSPACED.finditer(text)]


def plain(text: str) -> str:
    """Text as models read it: composed, with one apostrophe and no stress or invisible marks."""
    if text.isalpha() and "ʼ" not in text and unicodedata.is_normalized("NFC", text):
        return text
    text = _STRESS_AND_INVISIBLE.sub("", text.encode(errors="replace").decode())
    return _APOSTROPHE.sub("'", composed(text))


def composed(text: str) -> str:
    """NFC. It takes quadratic time on a heap of marks, which therefore stays as it is."""
    if len(text) <= _MOST_MARKS:
        return unicodedata.normalize("NFC", text)
    parts = _HEAP_OF_MARKS.split(text)
    parts[::2] = (unicodedata.normalize("NFC", part) for part in parts[::2])
    return "".join(parts)


def match_case(new: str, old: str) -> str:
    if len(old) > 1 and old.isupper():
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new


def has_line_break(text: str) -> bool:
    return text != " " and "".join(text.splitlines()) != text


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in word)
