"""Error patterns: what writers put in the place of each phrase, mined from gold edits.

They are confusion sets in which a phrase's row for itself counts the times that it was right.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, Row, read_rows
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.text.alignment import word_edits

END = "</s>"  # follows the last token, so that a stray token can stand there too
MAX_TOKENS = 4
_FREQUENT = 10  # a stray token before a rarer word is taken to fit anywhere
_BUNDLED = Path(__file__).with_name("error_patterns")


def patterns_file(language: Language) -> Path | None:
    if language.patterns is None:
        return None
    bundled = _BUNDLED / f"{language.patterns}.tsv"
    return bundled if bundled.is_file() else Path(language.patterns)


def all_patterns(language: Language, gold: Sequence[Pair]) -> ConfusionSets:
    """Those of the gold pairs, and those that the language's file names."""
    file = patterns_file(language)
    return ConfusionSets(chain(mine(gold), read_rows(file) if file else ()))


def mine(gold: Sequence[Pair]) -> Iterator[Row]:
    targets = [[*target.split(), END] for _, target in gold]
    frequencies = Counter(chain.from_iterable(targets))
    errors: Counter[tuple[str, str]] = Counter()
    for (source, _), target in zip(gold, targets, strict=True):
        for edit in word_edits(target[:-1], source.split()):
            right, wrong = target[edit.start : edit.end], edit.replacement.split()
            if not right and frequencies[target[edit.end]] >= _FREQUENT:
                right, wrong = [target[edit.end]], [*wrong, target[edit.end]]
            if max(len(right), len(wrong)) <= MAX_TOKENS:
                errors[" ".join(right), " ".join(wrong)] += 1
    return with_right_counts(errors, count_phrases({right for right, _ in errors}, targets))


def count_phrases(phrases: Collection[str], sentences: Iterable[list[str]]) -> Counter[str]:
    """The empty phrase stands before each token."""
    openings = {tuple(phrase.split()[:2]) for phrase in phrases}
    counts: Counter[str] = Counter()
    for words in sentences:
        counts[""] += len(words)
        counts.update(words)
        for i, opening in enumerate(zip(words, words[1:], strict=False)):
            if opening in openings:
                ends = range(i + 2, min(i + MAX_TOKENS, len(words)) + 1)
                counts.update(" ".join(words[i:end]) for end in ends)
    return counts


def with_right_counts(errors: Counter[tuple[str, str]], seen: Counter[str]) -> Iterator[Row]:
    sets = ConfusionSets(sorted((*pair, count) for pair, count in errors.items()))
    for right in sets:
        wrongs = sets.counts(right)
        if seen[right] > wrongs.total():
            yield right, right, seen[right] - wrongs.total()
        yield from ((right, *each) for each in wrongs.most_common())


def word_errors(patterns: ConfusionSets) -> Iterator[Row]:
    """The patterns that turn one word into another, in lower case."""
    for right in filter(_is_word, patterns):
        for wrong, count in patterns.counts(right).items():
            if _is_word(wrong) and wrong.lower() != right.lower():
                yield right.lower(), wrong.lower(), count


def _is_word(phrase: str) -> bool:
    return phrase.replace("'", "").isalpha()
