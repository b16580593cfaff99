"""Why a sign is added, dropped or changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from fairseq_gec.languages.agreement import agreement_of
from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.explanations.cause import Cause, Change
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Reading, morphology_of
from fairseq_gec.text.tokens import is_punctuation

_DASHES, _QUOTES, _STOPS = set("—–‒"), set('"«»“”„'), {".", "!", "?", "…", "..."}
_JOINING = ("і", "й", "та", "и", "а", "але", "но")
_LONGEST_MARKER = 4  # words


class PunctuationCauses:
    def __init__(self, language: Language) -> None:
        self._morphology, self._negation = morphology_of(language), language.negation
        self._markers: dict[str, set[str]] = defaultdict(set)
        for kind, markers in rows(language, "clauses.tsv"):
            self._markers[kind].update(markers.split(", "))
        self._folded = language.folded

    def of(self, change: Change) -> Cause:
        old, new = change.old, change.new
        if (old, new) == ([], [","]):
            return self._of_comma(change) or Cause("COMMA_MISSING")
        if (old, new) == ([","], []):
            return Cause("COMMA_EXTRA")
        if len(new) == 1 and new[0] in _DASHES and old in ([], ["-"], ["--"], ["–"]):
            return Cause("DASH", {"-": "hyphen", "": "missing"}.get("".join(old)[:1], ""))
        if not old and not change.after and new[-1] in _STOPS:
            return Cause("FINAL_STOP")
        if old and new and _QUOTES.issuperset(old + new):
            return Cause("QUOTES")
        return Cause("PUNCTUATION", change.edit.operation)

    def _of_comma(self, change: Change) -> Cause | None:
        """From the words on either side, as far as the next signs."""
        left, right = _to_sign(reversed(change.before))[::-1], _to_sign(change.after)
        if not (left and right):
            return self._opened(right) if right else None
        aside = self._opening(right, "aside") or self._opening(left, "aside", from_end=True)
        if aside:
            return Cause("COMMA_ASIDE", head=aside)
        at = change.edit.start
        for i in (at - 1, at):
            if self._is_address(change.lower[i]):
                return Cause("COMMA_ADDRESS", head=change.words[i])
        return self._opened(right) or self._participle(left, right) or self._closed(left, right)

    def _opened(self, words: Sequence[str]) -> Cause | None:
        if head := self._opening(words, "contrast"):
            return Cause("COMMA_CONTRAST", head=head)
        if head := self._subordinator(words):
            return Cause("COMMA_CLAUSE", head=head)
        if head := self._gerund(words):
            return Cause("COMMA_GERUND", head=head)
        return None

    def _closed(self, left: Sequence[str], right: Sequence[str]) -> Cause | None:
        """Only where each side has a verb of its own, and no other clause lies between."""
        left = left[1:] if left[0] in _JOINING else left
        is_nested = any(self._subordinator(left[i:]) for i in range(2, len(left)))
        if is_nested or not any(map(self._is_finite, right)) or right[0] in _JOINING:
            return None
        verbs = sum(map(self._is_finite, left))
        if verbs == 0 and (head := self._gerund(left)):
            return Cause("COMMA_GERUND", "closes", head)
        if verbs == 1 and (head := self._subordinator(left)):
            return Cause("COMMA_CLAUSE", "closes", head)
        return None

    def _subordinator(self, words: Sequence[str]) -> str | None:
        if head := self._opening(words, "clause"):
            return head
        # These also compare, or stand inside a phrase.
        if (head := self._opening(words, "clause with a verb")) and any(
            map(self._is_finite, words)
        ):
            return head
        has_preposition = bool(words) and self._is(words[0], "PREP")
        relative = self._opening(words[has_preposition:], "relative")
        return " ".join(words[: 1 + has_preposition]) if relative else None

    def _gerund(self, words: Sequence[str]) -> str | None:
        word = "".join(words[1:2] if words and words[0] == self._negation else words[:1])
        readings = self._readings(word)
        return word if readings and all(r.part_of_speech == "GRND" for r in readings) else None

    def _participle(self, left: Sequence[str], right: Sequence[str]) -> Cause | None:
        """One that follows its noun, and has words of its own."""
        own = [
            each
            for each in self._readings(right[0])
            if each.part_of_speech in ("PRTF", "ADJF") and each.grammemes & {"actv", "pssv"}
        ]
        nouns = [each for each in self._readings(left[-1]) if each.part_of_speech == "NOUN"]
        if right[1:] and agreement_of(own).forms & agreement_of(nouns).forms:
            return Cause("COMMA_PARTICIPLE", head=right[0])
        return None

    def _opening(self, words: Sequence[str], kind: str, from_end: bool = False) -> str | None:
        for size in range(min(len(words), _LONGEST_MARKER), 0, -1):
            phrase = " ".join(words[-size:] if from_end else words[:size])
            if self._folded(phrase) in self._markers[kind]:
                return phrase
        return None

    def _readings(self, word: str) -> Sequence[Reading]:
        is_known = self._morphology and word.isprintable() and self._morphology.knows(word)
        return self._morphology.readings(word) if self._morphology and is_known else ()

    def _is(self, word: str, part_of_speech: str) -> bool:
        return any(each.part_of_speech == part_of_speech for each in self._readings(word))

    def _is_finite(self, word: str) -> bool:
        readings = self._readings(word)
        is_verb = all(each.part_of_speech == "VERB" for each in readings)
        return is_verb and any("infn" not in each.grammemes for each in readings)

    def _is_address(self, word: str) -> bool:
        readings = self._readings(word)
        return bool(readings) and all("voct" in each.grammemes for each in readings)


def _to_sign(words: Iterable[str]) -> list[str]:
    return list(takewhile(lambda word: not is_punctuation(word), words))
