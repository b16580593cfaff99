"""How well the answer and the expected one suit their neighbours, by dictionary and by counts."""

import math
from collections.abc import Iterable, Iterator
from functools import cache

from fairseq_gec.assessment.blanks import Sentence
from fairseq_gec.assessment.calibration import Features
from fairseq_gec.languages.agreement import agreement_of
from fairseq_gec.languages.data_files import rows
from fairseq_gec.languages.grammar import CATEGORIES
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Reading, morphology_of
from fairseq_gec.languages.orthography.spelling_model import SpellingModel
from fairseq_gec.text.tokens import plain, spaced

_SHARED_BY_VERBS = ("tense", "aspect")
_CUE_REACH = 5  # words
_MOST_VERBS = 2
_NO_READING = Reading("", None, frozenset())


class Surroundings:
    def __init__(self, language: Language, spelling: SpellingModel | None) -> None:
        morphology = morphology_of(language)
        self._readings = morphology.readings if morphology else lambda _: ()
        self._cues = _verb_cues(language.code)
        self._counts = spelling or SpellingModel()

    def features(self, given: Sentence, expected: Sentence, paragraph: str) -> Features:
        """`paragraph` is the text on either side of the sentence."""
        mine, right = self._fit(given, paragraph), self._fit(expected, paragraph)
        features = {f"{name} gap": mine[name] - right[name] for name in mine}
        features |= {f"{name} expected": right[name] for name in ("count", "agreement")}
        before, answer, after = _around(expected)
        places = {"before": before[-1:], "answer": [answer], "after": after[:1]}
        for place, words in places.items():
            features[f"{place}: {self._likeliest(''.join(words)).part_of_speech}"] = 1.0
        return features

    def _fit(self, sentence: Sentence, paragraph: str) -> Features:
        before, answer, after = _around(sentence)
        left, right = "".join(before[-1:]), "".join(after[:1])
        relations = [
            agreement_of(self._readings(a)).relation_to(agreement_of(self._readings(b)))
            for a, b in ((left, answer), (answer, right))
        ]
        verbs = self._verbs([*before, *after]) or self._verbs(spaced(plain(paragraph)).split())
        phrases = {
            "count": answer,
            "pair left": f"{left} {answer}",
            "pair right": f"{answer} {right}",
        }
        return {
            **{name: math.log1p(self._counts.count(phrase)) for name, phrase in phrases.items()},
            "agreement": relations.count("agrees"),
            "clash": relations.count("clashes"),
            "against a cue": self._defies(answer, [*before[-_CUE_REACH:], *after[:_CUE_REACH]]),
            **dict(self._beside_verbs(self._likeliest(answer), verbs)),
        }

    def _defies(self, answer: str, near: Iterable[str]) -> bool:
        """As the present does beside `yesterday`."""
        keys = (key for word in near for key in (word, self._likeliest(word).lemma))
        readings = self._readings(answer)
        return bool(readings) and any(
            all(each.grammemes & self._cues[key] for each in readings)
            for key in keys
            if key in self._cues
        )

    def _verbs(self, words: Iterable[str]) -> list[Reading]:
        return [each for each in map(self._likeliest, words) if each.part_of_speech == "VERB"]

    def _beside_verbs(self, own: Reading, verbs: list[Reading]) -> Iterator[tuple[str, float]]:
        """How many of the other verbs have the answer's tense, and its aspect."""
        for category in _SHARED_BY_VERBS:
            value = own.grammemes.intersection(CATEGORIES[category])
            yield (
                f"same {category}",
                min(_MOST_VERBS, sum(bool(value & v.grammemes) for v in verbs)),
            )

    def _likeliest(self, word: str) -> Reading:
        return next(iter(self._readings(word)), _NO_READING)


@cache
def _verb_cues(code: str) -> dict[str, frozenset[str]]:
    return {
        word: frozenset(grammemes.split())
        for grammemes, words in rows(Language(code), "verb_cues.tsv")
        for word in words.split(", ")
    }


def _around(sentence: Sentence) -> tuple[list[str], str, list[str]]:
    words = [word.lower() for word in sentence.words]
    answer = " ".join(words[sentence.start : sentence.end])
    return words[: sentence.start], answer, words[sentence.end :]
