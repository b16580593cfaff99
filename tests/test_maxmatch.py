import random
from functools import cache
from itertools import product

import pytest

from fairseq_gec import Edit, Scorer
from fairseq_gec.scoring.lattice import Lattice
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation


def counts(source, hypothesis, *gold):
    sentence = AnnotatedSentence(source.split(), {0: [Annotation(Edit(*e), "R") for e in gold]})
    score = Scorer([sentence], "m2").score([hypothesis])
    return score.tp, score.fp, score.fn


@pytest.mark.parametrize(
    ("name", "expected"), [("GECToR-2024", (7495, 4468, 6601)), ("T5-11B", (7091, 5654, 6748))]
)
def test_equal_to_the_original_scorer(shared, name, expected):
    score = Scorer(shared / "scoring/nucle14-2a.m2", "m2").score(shared / f"scoring/{name}.txt")
    assert (
        tuple(round(1e4 * each) for each in (score.precision, score.recall, score.f05)) == expected
    )


def test_edits_are_cut_as_the_gold_cuts_them():
    assert counts("with word", "with a word", (1, 2, "a word||words")) == (1, 0, 0)
    assert counts("a b c", "x y c", (0, 1, "x"), (1, 2, "y")) == (2, 0, 0)
    assert counts("a b c", "a c", (1, 2, "-NONE-")) == (1, 0, 0)


def test_wrong_edits_merge_across_two_unchanged_words_and_no_more():
    assert counts("a k k b", "x k k y") == (0, 1, 0)
    assert counts("a k k k b", "x k k k y") == (0, 2, 0)


def test_a_gold_insertion_matches_once():
    assert counts("a b", "a x x b", (1, 1, "x")) == (1, 1, 0)


def test_a_repetitive_hypothesis_is_scored():
    source = " ".join(f"слово{i} , і так" for i in range(10))
    assert counts(source, source + " , і так далі" * 40, (40, 40, ".")) == (0, 1, 1)


def papers_search(source, hypothesis, gold):
    """Matched and other edits of the best path, with an explicit edge for every merged edit."""
    steps = set()
    for substitution in (1, 2):

        def moves(i, j, substitution=substitution):
            if i and j:
                yield (i - 1, j - 1), substitution * (source[i - 1] != hypothesis[j - 1])
            yield from (((a, b), 1) for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0)

        distance = cache(lambda v: min((distance(u) + c for u, c in moves(*v)), default=0))  # noqa: B023
        pending = [(len(source), len(hypothesis))]
        for v in pending:
            for u, cost in moves(*v):
                if distance(u) + cost == distance(v):
                    steps.add((u, v, 1, int(cost == 0)))
                    pending += [u] * (u not in pending)
    edges, new = set(steps), steps
    while new:
        joined = (
            (a, d, n + 1, k + m) for (a, b, n, k), (c, d, _, m) in product(new, steps) if b == c
        )
        new = {edge for edge in joined if edge[3] <= 2} - edges
        edges |= new
    best = {(0, 0): (0, 0, 0)}
    for start, end, length, unchanged in sorted(edges):
        is_gold = Edit(start[0], end[0], " ".join(hypothesis[start[1] : end[1]])) in gold
        weight = (-1, 0, 0) if is_gold else (0, length, length != unchanged)
        cost = tuple(map(sum, zip(best[start], weight, strict=True)))
        best[end] = min(best.get(end, cost), cost)
    matched, _, others = best[len(source), len(hypothesis)]
    return -matched, others


def test_the_search_equals_the_papers_on_random_sentences():
    rng = random.Random(0)
    for _ in range(400):
        source, target = (rng.choices("abcd", k=rng.randint(1, 7)) for _ in range(2))
        gold = [edit for edit in word_edits(source, target) if edit.start < edit.end]
        hypothesis = apply_to_words(source, [edit for edit in gold if rng.random() < 0.7])
        hypothesis.insert(rng.randint(0, len(hypothesis)), rng.choice("abx"))
        edits = Lattice(source, hypothesis).best_edits(gold)
        assert apply_to_words(source, edits) == hypothesis
        matched = sum(edit in gold for edit in edits)
        assert (matched, len(edits) - matched) == papers_search(source, hypothesis, gold)
