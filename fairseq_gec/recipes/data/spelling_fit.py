"""Learns a model's spelling suggestions from clean text and the gold's misspellings."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.frequencies import pack_frequencies
from fairseq_gec.languages.orthography.joins import Joiner
from fairseq_gec.languages.orthography.slips import count_slips
from fairseq_gec.languages.orthography.spelling_model import Features, SpellingModel
from fairseq_gec.languages.orthography.suggestions import Suggester
from fairseq_gec.preprocess.confusion.patterns import all_patterns, word_errors
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.recipes.data.spelling_counts import (
    SpellingCounter,
    common_endings,
    modern_counts,
    names_in,
)
from fairseq_gec.recipes.data.spelling_examples import misspelt
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.tokens import plain

_FOLDS = 5
_PENALTY = 0.3
_ONE_IN, _MOST_SAMPLED = 10, 20_000  # sentences
_MODERN_WORDS = 450_000
_MOST_CHANGED = 0.7  # of a word's letters
_GOLD_WEIGHT = 3.0  # against a misspelling that was made
Choice = tuple[list[Features], int, float]  # the options, the place of the right one, a weight


class _Meaning(NamedTuple):
    right: str  # empty where the words are part of a longer edit
    written: str  # a word, or two
    is_first: bool


def fit_spelling(
    language: Language, text: Callable[[], Iterable[str]], gold: Sequence[Pair], size: int
) -> SpellingModel:
    """`text` is read several times. `size` is the number of words to keep."""
    morphology = morphology_of(language)
    is_doubtful = cache(Suggester(language, SpellingModel()).is_doubtful)
    assert morphology
    # A sample of the text is misspelt, and is then treated as gold.
    sample = [line for line in dict.fromkeys(text()) if _is_sampled(line)][-_MOST_SAMPLED:]
    made, sampled = list(misspelt(sample, Materials(language, lambda: gold))), set(sample)
    parts = [[*_part(gold, n), *_part(made, n)] for n in range(_FOLDS)]
    targets = [target for part in parts for _, target in part]
    counter = SpellingCounter(
        language, lambda: filterfalse(sampled.__contains__, text()), targets, size
    )
    modern = modern_counts(language, _MODERN_WORDS)
    common = [word for word, _ in modern.most_common(size // 2) if morphology.knows(word)]
    shared = SpellingModel(
        frequencies=pack_frequencies(modern),
        endings=common_endings(morphology, counter.counts(targets)[0]),
        names=names_in(language, morphology, chain(text(), targets)),
    )
    bundled = [row[:2] for row in word_errors(all_patterns(language, []))]
    real = [list(chain(*map(_meanings, _part(gold, n)))) for n in range(_FOLDS)]
    meanings = [
        dict.fromkeys(chain(*map(_meanings, _part(made, n))), 1.0)
        | dict.fromkeys(real[n], _GOLD_WEIGHT)
        for n in range(_FOLDS)
    ]

    def counted(folds: Sequence[int]) -> SpellingModel:
        seen = {each[:2] for n in folds for each in meanings[n]}
        errors = _folded(language, (each for each in {*bundled, *seen} if is_doubtful(each[1])))
        words, pairs = counter.counts([target for n in folds for _, target in parts[n]])
        doubted = (each[:2] for n in folds for each in real[n] if is_doubtful(each.written))
        return replace(
            shared,
            words=dict.fromkeys(common, 0) | words,
            pairs=pairs,
            slips=dict(count_slips(errors)),
            fixes=_fixes(_folded(language, doubted)),
        )

    # Each part is judged by counts that it has no share in, as a user's text is.
    choices: list[Choice] = []
    for n in range(_FOLDS):
        others = counted([each for each in range(_FOLDS) if each != n])
        choices += _choices(language, others, meanings[n])
    if not any(place for _, place, _ in choices):
        raise InputError("The gold data has no misspellings to learn from: set spelling_words=0.")
    return replace(counted(range(_FOLDS)), weights=_weights(choices))


def _is_sampled(line: str) -> bool:
    return zlib.crc32(line.encode()) % _ONE_IN == 0


def _part(pairs: Sequence[Pair], n: int) -> Sequence[Pair]:
    return pairs[len(pairs) * n // _FOLDS : len(pairs) * (n + 1) // _FOLDS]


def _folded(language: Language, pairs: Iterable[Pair]) -> list[Pair]:
    return [(language.folded(a.lower()), language.folded(b.lower())) for a, b in pairs]


def _fixes(meanings: Iterable[Pair]) -> dict[str, str]:
    """What a word is mostly corrected to."""
    meant: dict[str, Counter[str]] = defaultdict(Counter)
    for right, wrong in meanings:
        meant[wrong][right] += 1
    usual = {wrong: counts.most_common(1)[0][0] for wrong, counts in meant.items()}
    return {wrong: right for wrong, right in usual.items() if right and _are_alike(wrong, right)}


def _are_alike(wrong: str, right: str) -> bool:
    return 0 < OSA.normalized_distance(wrong, right) <= _MOST_CHANGED


def _meanings(pair: Pair) -> Iterator[_Meaning]:
    """What each source word stands for, and each two."""
    source, target = (plain(side).split() for side in pair)
    meant, joined = list(source), {}
    for edit in word_edits(source, target):
        words = [word for word in edit.replacement.split() if word[0].isalpha()]
        lettered = [i for i in range(edit.start, edit.end) if source[i][0].isalpha()]
        for i in lettered:
            meant[i] = " ".join(words) if len(lettered) == 1 else ""
            joined[i] = {word.replace("-", "").lower(): word for word in words}
    for i, word in enumerate(source):
        yield _Meaning(meant[i], word, i == 0)
    for i, (left, right) in enumerate(pairwise(source)):
        new = joined.get(i, {}) | joined.get(i + 1, {})
        yield _Meaning(new.get((left + right).lower(), ""), f"{left} {right}", False)


def _choices(
    language: Language, model: SpellingModel, meanings: dict[_Meaning, float]
) -> Iterator[Choice]:
    """Where no rival is right, leaving the words alone does the least harm."""
    suggester, joiner = Suggester(language, model), Joiner(language, model)
    for (right, written, is_first), weight in meanings.items():
        if options := suggester.options(written, is_first) or joiner.options(written):
            places = {language.folded(option.lower()): n for n, option in enumerate(options)}
            yield list(options.values()), places.get(language.folded(right.lower()), 0), weight


def _weights(choices: Sequence[Choice]) -> Features:
    """Those of a softmax over each word's options."""
    vectorizer = DictVectorizer(sparse=False)
    options, places, shares = zip(*choices, strict=True)
    rows = vectorizer.fit_transform(list(chain(*options)))
    sizes, counts = np.array(list(map(len, options))), np.array(shares)
    starts = np.cumsum(sizes) - sizes
    right = counts @ rows[starts + places]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        expected = (np.exp(scores - np.repeat(totals, sizes)) * np.repeat(counts, sizes)) @ rows
        loss = counts @ totals - right @ weights + _PENALTY * weights @ weights / 2
        return loss, expected - right + _PENALTY * weights

    found = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, found.round(3).tolist(), strict=True))
