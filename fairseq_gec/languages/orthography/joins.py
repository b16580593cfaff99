"""Whether two words belong apart, with a hyphen, or solid: `по скольку`, `как-будто`."""

import math

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.spelling_model import (
    Chances,
    Features,
    Options,
    SpellingModel,
)

_LINKS = {"apart": " ", "hyphen": "-", "solid": ""}
_USUAL_PAIR = 25


class Joiner:
    def __init__(self, language: Language, model: SpellingModel) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._language, self._knows, self._model = language, morphology.knows, model

    def may_join(self, left: str, right: str) -> bool:
        """A quick test, which few pairs pass."""
        left, right = self._language.folded(left.lower()), self._language.folded(right)
        return left + right in self._model.words or f"{left}-{right}" in self._model.words

    def chances(self, phrase: str) -> Chances:
        return self._model.chances(self.options(phrase))

    def options(self, phrase: str) -> Options:
        """For two words, or for one with a hyphen. The rivals are those that clean text has."""
        written = "apart" if " " in phrase else "hyphen"
        left, _, right = phrase.partition(_LINKS[written])
        is_range = written == "hyphen" and len(left) == len(right) == 1  # а-я
        if is_range or not (left.isalpha() and right.isalpha() and right.islower()):
            return {}
        parts = self._language.folded(left.lower()), self._language.folded(right)
        rivals = [
            kind
            for kind, link in _LINKS.items()
            if kind != written and self._model.count(link.join(parts))
        ]
        # Only the sentence tells `что бы` from `чтобы`.
        if not rivals or (written == "apart" and self._model.count(" ".join(parts)) >= _USUAL_PAIR):
            return {}
        return {
            left + _LINKS[kind] + right: self._features(written, kind, *parts)
            for kind in (written, *rivals)
        }

    def _features(self, written: str, kind: str, left: str, right: str) -> Features:
        spelling, count = left + _LINKS[kind] + right, self._model.count
        features = {
            f"{written} for {kind}": 1.0,
            f"{kind} join count": math.log1p(count(spelling)),
            f"{kind} join seen": float(count(spelling) > 0),
        }
        if kind != "apart":
            return features | {f"{kind} join known": float(self._knows(spelling))}
        return features | {
            # That two words never meet says more if both are common.
            "apart join rarer": math.log1p(min(count(left), count(right))),
            "apart join known": float(self._knows(left) and self._knows(right)),
            "apart join negation": float(left == self._language.negation),
            "apart join letter": float(min(len(left), len(right)) == 1),
        }
