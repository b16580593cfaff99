"""How many errors a corpus has, and of which types: to set synthetic data beside gold data."""

from collections import Counter
from dataclasses import dataclass, field

from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.tokens import plain


@dataclass
class Summary:
    types: ErrorTypes
    sentences: int = 0
    changed: int = 0
    tokens: int = 0
    by_type: Counter[str] = field(default_factory=Counter)
    by_operation: Counter[str] = field(default_factory=Counter)

    def add(self, noisy: str, clean: str) -> None:
        words, target = plain(noisy).split(), plain(clean).split()
        edits = word_edits(words, target)
        self.sentences += bool(target)
        self.changed += bool(edits)
        self.tokens += len(target)
        self.by_type.update(self.types.of_edit(words, edit) for edit in edits)
        self.by_operation.update(edit.operation for edit in edits)

    def figures(self) -> dict[str, float]:
        edits = self.by_type.total()
        shares = [*self.by_operation.most_common(), *self.by_type.most_common()]
        return {
            "edits per 100 tokens": 100 * edits / max(self.tokens, 1),
            "% of sentences with an edit": 100 * self.changed / max(self.sentences, 1),
            **{f"% {name}": 100 * count / edits for name, count in shares},
        }
