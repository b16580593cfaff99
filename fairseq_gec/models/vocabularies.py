"""All that a model must carry with it to read and write text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from fairseq_gec.languages.language import Language
from fairseq_gec.text.vocabulary import SPECIALS, UNK, Vocabulary


@dataclass(frozen=True)
class Vocabularies:
    source: Vocabulary
    target: Vocabulary
    language: Language

    @cached_property
    def is_joined(self) -> bool:
        return self.source.symbols == self.target.symbols

    @cached_property
    def _target_ids(self) -> list[int]:
        ordinary = self.source.symbols[len(SPECIALS) :]
        return [*range(len(SPECIALS)), *(self.target.ids.get(each, UNK) for each in ordinary)]

    def as_target(self, source_ids: Sequence[int]) -> list[int]:
        """The ids with which the decoder would copy a source."""
        return [self._target_ids[i] for i in source_ids]

    def has_same_ids(self, other: Vocabularies) -> bool:
        mine, theirs = ((each.source.symbols, each.target.symbols) for each in (self, other))
        return mine == theirs

    def has_same_symbols(self, other: Vocabularies) -> bool:
        mine, theirs = ({*each.source.symbols, *each.target.symbols} for each in (self, other))
        return mine == theirs

    def to_state(self) -> dict[str, Any]:
        """Plain values, which torch loads under `weights_only`."""
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Vocabularies:
        source, target = (
            Vocabulary(tuple(state[side]["symbols"]), state[side]["subword_model"])
            for side in ("source", "target")
        )
        return cls(source, target, Language(**state["language"]))
