"""A lexicon of calques, substandard words and wrong government. docs/formats.md has its format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fairseq_gec.errors import InputError
from fairseq_gec.languages.data_files import DATA, rows
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import MODIFIER, OTHER, VERB, Phrase, paradigms_of
from fairseq_gec.languages.slots import case_of
from fairseq_gec.text.tokens import CACHED_READINGS

ANY_FORM, PHRASE, GAP = "~", "@", "_"
_NEAR, _LONGEST_GAP, _LONGEST_LOOK = 3, 2, 8  # words
_IN_GAP = ("ADJF", "PRTF", "ADVB")


class Entry(NamedTuple):
    wrong: list[str]
    right: list[str]
    reason: str
    context: list[str]
    lexicon: str

    @classmethod
    def parse(cls, row: Sequence[str], lexicon: str = "") -> Entry:
        return cls(row[0].split(), row[1].split(), row[2], " ".join(row[3:]).split(), lexicon)


def lexicon_names(language: Language) -> list[str]:
    return sorted(path.stem for path in (DATA / language.code / "usage").glob("*.tsv"))


def read_entries(language: Language, lexicons: Iterable[str]) -> Iterator[Entry]:
    for name in lexicons:
        if not (name.isalpha() and (found := list(rows(language, f"usage/{name}.tsv")))):
            raise InputError(f"decode.lexicons: {language.code!r} has no lexicon {name!r}.")
        yield from (Entry.parse(row, name) for row in found)


class Part(NamedTuple):
    """What one item of an entry's wrong side matched."""

    item: str
    words: Sequence[str]
    phrase: Phrase | None = None


class Match(NamedTuple):
    start: int
    end: int
    entry: Entry
    parts: list[Part]


class Usage:
    def __init__(self, language: Language, entries: Iterable[Entry]) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._language, self._morphology = language, morphology
        self._paradigms = paradigms_of(morphology)
        self._by_opening: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_opening[entry.wrong[0]].append(entry)
        self._keys = lru_cache(CACHED_READINGS)(self._keys_of)
        self._entries = lru_cache(CACHED_READINGS)(self._entries_of)

    def _keys_of(self, word: str) -> tuple[str, ...]:
        """The items that match a word."""
        folded = self._language.folded
        readings = self._morphology.readings(word) if self._language.has_own_letter(word) else ()
        return folded(word.lower()), *{ANY_FORM + folded(each.lemma) for each in readings}

    def _entries_of(self, word: str) -> dict[str | None, list[Entry]] | None:
        """Those that open with the word, by the item that must follow it, if one must."""
        found = defaultdict(list)
        for entry in (e for key in sorted(self._keys(word)) for e in self._by_opening.get(key, ())):
            second = "".join(entry.wrong[1:2])
            found[None if second[:1] in ("", PHRASE, GAP) else second].append(entry)
        return found or None

    def matches(self, words: Sequence[str]) -> Iterator[Match]:
        for start, entries in enumerate(map(self._entries, words)):
            if entries:
                following = self._keys(words[start + 1]) if start + 1 < len(words) else ()
                for entry in (each for key in (*following, None) for each in entries.get(key, ())):
                    if (parts := self._matched(entry.wrong, words, start)) is not None:
                        end = start + sum(len(part.words) for part in parts)
                        if self._suits(match := Match(start, end, entry, parts), words):
                            yield match

    def _matched(self, items: Sequence[str], words: Sequence[str], at: int) -> list[Part] | None:
        if not items:
            return []
        for part in self._parts(items[0], words, at) if at < len(words) else ():
            if (rest := self._matched(items[1:], words, at + len(part.words))) is not None:
                return [part, *rest]
        return None

    def _parts(self, item: str, words: Sequence[str], at: int) -> Iterator[Part]:
        if item == GAP:
            yield Part(item, ())
            for end, word in enumerate(words[at : at + _LONGEST_GAP], at + 1):
                if not self._may_fill_gap(word.lower()):
                    break
                yield Part(item, words[at:end])
        elif item[0] == PHRASE:
            lower = [word.lower() for word in words[max(at - 1, 0) : at + _LONGEST_LOOK]]
            phrase = self._paradigms.phrase(lower, 1)
            if phrase and item[1:] in map(case_of, phrase.slots) and self._is_object(lower, phrase):
                yield Part(item, words[at : at + len(phrase.paradigms)], phrase)
        elif item in self._keys(words[at]):
            yield Part(item, words[at : at + 1])

    def _is_object(self, words: Sequence[str], phrase: Phrase) -> bool:
        """Of the first word. It may be its subject, or belong to what follows, as `її` does."""
        head, last = words[0], words[len(phrase.paradigms)]
        kinds = {each.part_of_speech for each in self._morphology.readings(head)}
        is_participle = not (kinds.isdisjoint(("PRTF", "PRTS", "GRND")) or "PREP" in kinds)
        if is_participle or self._is_verb(last):
            return False
        if self._is_verb(head) and "nomn" in map(case_of, phrase.slots):
            return {"1per", "2per", "impr"}.issuperset(map(case_of, self._paradigms.slots(head)))
        following = self._paradigms.phrase(words, 1 + len(phrase.paradigms))
        return not (following and phrase.paradigms[-1].role == OTHER)

    def _is_verb(self, word: str) -> bool:
        return any(each.role == VERB for each in self._paradigms.of(word))

    def _may_fill_gap(self, word: str) -> bool:
        if not self._morphology.knows(word) or self._paradigms.is_function_word(word):
            return False
        return any(
            each.part_of_speech in _IN_GAP for each in self._morphology.readings(word)
        ) or any(each.role == MODIFIER for each in self._paradigms.of(word))

    def _suits(self, match: Match, words: Sequence[str]) -> bool:
        start, end, context = match.start, match.end, match.entry.context
        if not context:
            return True
        near = [*words[max(start - _NEAR, 0) : start], *words[end : end + _NEAR]]
        near += (w for part in match.parts if part.item[0] in (GAP, PHRASE) for w in part.words)
        keys = {key.lstrip(ANY_FORM) for word in near for key in self._keys(word)}
        keys |= {"#" for word in near if word[0].isdigit()}
        signs = [item[0] for item in context if item[1:] in keys]
        return "-" not in signs and ("+" in signs or all(item[0] == "-" for item in context))
