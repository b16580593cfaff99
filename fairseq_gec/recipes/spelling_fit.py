"""Learns a model's spelling suggestions from clean text and the gold's misspellings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.suggestions import Features, SpellingModel, Suggester, count_slips
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.preprocess.patterns import all_patterns, word_errors
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.tokens import plain

_FOLDS = 5
_PENALTY = 0.3
Choice = tuple[list[Features], int]  # the options, and the place of the right one


def fit_spelling(
    language: Language, text: Iterable[str], gold: Sequence[Pair], size: int
) -> SpellingModel:
    """`size` is the number of words to keep."""
    of_text = _count_words(language, text)
    doubter = Suggester(language, SpellingModel({}, {}, {}))
    bundled = {row[:2] for row in word_errors(all_patterns(language, []))}

    def doubtful(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
        return [each for pair in pairs for each in _meanings(pair) if doubter.is_doubtful(each[1])]

    def counted(pairs: Sequence[Pair], errors: Iterable[tuple[str, str]]) -> SpellingModel:
        words = of_text + _count_words(language, (target for _, target in pairs))
        folded = (tuple(language.folded(word.lower()) for word in each) for each in errors)
        slips = count_slips((right, wrong) for right, wrong in folded)
        return SpellingModel(dict(words.most_common(size)), dict(slips), {})

    # Each part of the gold is judged by counts that it has no share in, as a user's text is.
    ends = [len(gold) * n // _FOLDS for n in range(_FOLDS + 1)]
    parts = [gold[start:end] for start, end in pairwise(ends)]
    words = list(map(doubtful, parts))
    known_errors = [each for each in bundled if doubter.is_doubtful(each[1])]
    choices: list[Choice] = []
    for n in range(_FOLDS):
        others = counted(
            list(chain(*parts[:n], *parts[n + 1 :])),
            chain(known_errors, *words[:n], *words[n + 1 :]),
        )
        choices += _choices(Suggester(language, others), language, words[n])
    if not any(place for _, place in choices):
        raise InputError("The gold data has no misspellings to learn from: set spelling_words=0.")
    model = counted(gold, chain(known_errors, *words))
    model.weights = _weights(choices)
    return model


def _count_words(language: Language, sentences: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable(map(str.split, sentences))).items():
        if language.is_own_word(word := plain(word)):
            counts[language.folded(word.lower())] += count
    return counts


def _meanings(pair: Pair) -> Iterator[tuple[str, str]]:
    """What each source word stands for, and the word. In a longer edit it stands for nothing."""
    source, target = (plain(side).split() for side in pair)
    meant = list(source)
    for edit in word_edits(source, target):
        words = " ".join(word for word in edit.replacement.split() if word[0].isalpha())
        lettered = [i for i in range(edit.start, edit.end) if source[i][0].isalpha()]
        for i in lettered:
            meant[i] = words if len(lettered) == 1 else ""
    return zip(meant, source, strict=True)


def _choices(
    suggester: Suggester, language: Language, words: Iterable[tuple[str, str]]
) -> Iterator[Choice]:
    """Where no rival is right, leaving the word alone does the least harm."""
    for right, word in dict.fromkeys(words):
        if options := suggester.options(word):
            places = {language.folded(option): n for n, option in enumerate(options)}
            yield list(options.values()), places.get(language.folded(right), 0)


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
