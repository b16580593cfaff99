"""The rules by their ids, and the description of one change."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fairseq_gec.text.edits import Edit

RULES = {  # by their group
    "spelling": (
        *("MISSPELLING", "UNKNOWN_WORD", "APOSTROPHE", "FOREIGN_LETTER", "NEGATION_APART"),
        *("WRITTEN_APART", "WRITTEN_TOGETHER", "HYPHEN"),
    ),
    "capitals": ("SENTENCE_CAPITAL", "CAPITAL", "LOWER_CASE"),
    "grammar": (
        *("PREPOSITION_CASE", "GOVERNMENT", "AGREEMENT", "SUBJECT_VERB", "NUMERAL", "VOCATIVE"),
        *("WORD_FORM", "DOUBTED_FORM", "DOUBLED_WORD", "WORD_MISSING", "WORD_EXTRA"),
        *("WORD_CHOICE", "WORD_ORDER"),
    ),
    "punctuation": (
        *("COMMA_CLAUSE", "COMMA_CONTRAST", "COMMA_ASIDE", "COMMA_ADDRESS", "COMMA_GERUND"),
        *("COMMA_PARTICIPLE", "COMMA_MISSING", "COMMA_EXTRA", "DASH", "FINAL_STOP", "QUOTES"),
        "PUNCTUATION",
    ),
    "style": ("USAGE", "EUPHONY"),
}
GROUP_OF = {rule: group for group, rules in RULES.items() for rule in rules}


@dataclass(frozen=True)
class Cause:
    rule: str
    variant: str = ""  # of the rule's message
    head: str = ""  # the word that requires the change
    category: str = ""  # of grammar, such as "case"
    expected: str = ""  # its right value, such as "genitive"
    given: str = ""
    reason: str = ""  # a lexicon's, in the text's language


@dataclass
class Change:
    """An edit in its sentence."""

    words: Sequence[str]
    edit: Edit
    lower: list[str] = field(init=False)
    old: list[str] = field(init=False)  # in lower case, as `new` is
    new: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.lower = [word.lower() for word in self.words]
        self.old = self.lower[self.edit.start : self.edit.end]
        self.new = self.edit.replacement.lower().split()

    @property
    def before(self) -> list[str]:
        return self.lower[: self.edit.start]

    @property
    def after(self) -> list[str]:
        return self.lower[self.edit.end :]
