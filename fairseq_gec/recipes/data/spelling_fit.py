"""Learns a model's spelling suggestions from clean text and the gold's misspellings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from fairseq_gec.errors import InputError
from fairseq_gec.languages.joins import Joiner
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.spelling_model import Features, SpellingModel
from fairseq_gec.languages.suggestions import Suggester, count_slips
from fairseq_gec.preprocess.confusion.patterns import all_patterns, word_errors
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.recipes.data.spelling_counts import SpellingCounter
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.tokens import plain

_FOLDS = 5
_PENALTY = 0.3
Choice = tuple[list[Features], int]  # the options, and the place of the right one


class _Meaning(NamedTuple):
    right: str  # empty where the words are part of a longer edit
    written: str  # a word, or two
    is_first: bool


def fit_spelling(
    language: Language, text: Callable[[], Iterable[str]], gold: Sequence[Pair], size: int
) -> SpellingModel:
    """`text` is read twice. `size` is the number of words to keep."""
    counter = SpellingCounter(language, text, [target for _, target in gold], size)
    is_doubtful = cache(Suggester(language, SpellingModel()).is_doubtful)
    bundled = [row[:2] for row in word_errors(all_patterns(language, []))]

    def counted(pairs: Sequence[Pair], meanings: Iterable[_Meaning]) -> SpellingModel:
        errors = (each for each in {*bundled, *(m[:2] for m in meanings)} if is_doubtful(each[1]))
        folded = (tuple(language.folded(word.lower()) for word in each) for each in errors)
        slips = count_slips((right, wrong) for right, wrong in folded)
        return SpellingModel(*counter.counts([target for _, target in pairs]), dict(slips))

    # Each part of the gold is judged by counts that it has no share in, as a user's text is.
    ends = [len(gold) * n // _FOLDS for n in range(_FOLDS + 1)]
    parts = [gold[start:end] for start, end in pairwise(ends)]
    meanings = [dict.fromkeys(chain.from_iterable(map(_meanings, part))) for part in parts]
    choices: list[Choice] = []
    for n in range(_FOLDS):
        others = counted(
            list(chain(*parts[:n], *parts[n + 1 :])), chain(*meanings[:n], *meanings[n + 1 :])
        )
        choices += _choices(language, others, meanings[n])
    if not any(place for _, place in choices):
        raise InputError("The gold data has no misspellings to learn from: set spelling_words=0.")
    return replace(counted(gold, chain(*meanings)), weights=_weights(choices))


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
    language: Language, model: SpellingModel, meanings: Iterable[_Meaning]
) -> Iterator[Choice]:
    """Where no rival is right, leaving the words alone does the least harm."""
    suggester, joiner = Suggester(language, model), Joiner(language, model)
    for right, written, is_first in meanings:
        if options := suggester.options(written, is_first) or joiner.options(written):
            places = {language.folded(option.lower()): n for n, option in enumerate(options)}
            yield list(options.values()), places.get(language.folded(right.lower()), 0)


def _weights(choices: Sequence[Choice]) -> Features:
    """Those of a softmax over each word's options."""
    vectorizer = DictVectorizer(sparse=False)
    rows = vectorizer.fit_transform([each for options, _ in choices for each in options])
    sizes = np.array([len(options) for options, _ in choices])
    starts = np.cumsum(sizes) - sizes
    right = rows[starts + [place for _, place in choices]].sum(axis=0)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - np.repeat(totals, sizes)) @ rows
        loss = totals.sum() - right @ weights + _PENALTY * weights @ weights / 2
        return loss, expected - right + _PENALTY * weights

    found = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, found.round(3).tolist(), strict=True))
