"""What a user does not want to hear of: their own words, and rules or types of error."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from fairseq_gec.correction.sources.source import (
    DOUBTED,
    GOVERNMENT,
    UNKNOWN,
    USAGE,
    Candidate,
    Sentence,
)
from fairseq_gec.errors import InputError
from fairseq_gec.languages.error_types import TYPES
from fairseq_gec.languages.explanations.cause import GROUP_OF, RULES, Cause, Change
from fairseq_gec.languages.explanations.causes import Causes
from fairseq_gec.languages.personal_dictionary import PersonalDictionary

_OF_SOURCE = {
    UNKNOWN: ("UNKNOWN_WORD", "spelling"),
    DOUBTED: ("DOUBTED_FORM", "form"),
    GOVERNMENT: ("GOVERNMENT", ""),
    USAGE: ("USAGE", ""),
}
_NAMES = {name.lower() for name in (*GROUP_OF, *RULES, *TYPES, "form")}


def described(causes: Causes, sentence: Sentence, candidate: Candidate) -> tuple[Cause, str]:
    """Its cause and its type of error."""
    (start, end, new, _), words = candidate.edit, sentence.words
    rule, kind = _OF_SOURCE.get(candidate.source, ("", ""))
    kind = kind or causes.types.of(" ".join(sentence.tokens[start:end]), new)
    if candidate.source == "repair":  # the models read look-alike letters as mended already
        words = (*words[:start], *sentence.tokens[start:end], *words[end:])
    if not rule or (rule, kind) == ("USAGE", "spelling"):  # a lexicon has misspellings too
        cause = causes.of(Change(words, candidate.edit))
        if not rule or GROUP_OF[cause.rule] == "spelling":
            return cause, kind
    return Cause(rule, reason=candidate.reason), kind


@dataclass(frozen=True)
class Preferences:
    dictionary: PersonalDictionary = field(default_factory=PersonalDictionary)
    ignored: frozenset[str] = frozenset()

    @classmethod
    def of(cls, dictionary: Iterable[str], ignore: Iterable[str]) -> Preferences:
        if isinstance(dictionary, str) or isinstance(ignore, str):
            raise InputError("`dictionary` and `ignore` are lists of strings.")
        ignored = frozenset(name.strip().lower() for name in ignore) - {""}
        if unknown := ignored - _NAMES:
            raise InputError(
                f"Cannot ignore {min(unknown)!r}: name a rule, such as COMMA_EXTRA, "
                f"or one of {', '.join(dict.fromkeys((*RULES, *TYPES)))}."
            )
        return cls(PersonalDictionary(dictionary), ignored)

    def joined(self, other: Preferences) -> Preferences:
        if not (self and other):
            return self or other
        words = chain(*self.dictionary.entries.values(), *other.dictionary.entries.values())
        return Preferences(PersonalDictionary(words), self.ignored | other.ignored)

    def __bool__(self) -> bool:
        return bool(self.dictionary.entries or self.ignored)

    def wants(self, causes: Causes, sentence: Sentence, candidate: Candidate) -> bool:
        edit = candidate.edit
        old, new = sentence.words[edit.start : edit.end], edit.replacement.split()
        is_flag = candidate.source in (UNKNOWN, DOUBTED)
        if self.dictionary.protects(old, () if is_flag else new, causes.language):
            return False
        if not self.ignored:
            return True
        cause, kind = described(causes, sentence, candidate)
        return self.ignored.isdisjoint((cause.rule.lower(), GROUP_OF[cause.rule], kind))
