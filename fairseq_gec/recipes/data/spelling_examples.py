"""Misspellings of clean sentences. Gold data has few slips of the finger, and few rare words."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random

from fairseq_gec.languages.data_files import rows
from fairseq_gec.preprocess.noise import Materials, word_by_word
from fairseq_gec.preprocess.noise.endings import EndingNoise
from fairseq_gec.preprocess.pairs import Pair

_TYPOS, _ENDINGS, _GLUED = 0.01, 0.008, 0.002  # shares of the words


def misspelt(sentences: Iterable[str], materials: Materials) -> Iterator[Pair]:
    near: dict[str, list[str]] = {}
    for letters in (row[0] for row in rows(materials.language, "near_letters.txt")):
        for a, b in pairwise(letters):
            near.setdefault(a, []).append(b)
            near.setdefault(b, []).append(a)

    def mistype(word: str, rng: Random) -> str | None:
        if len(word) < 4 or not materials.language.is_own_word(word):
            return None
        if "-" in word:
            return word.replace("-", "")
        i = rng.randrange(len(word))
        head, letter, tail = word[:i], word[i], word[i + 1 :]
        other = rng.choice(near.get(letter, [letter]))
        slips = "", letter * 2, other, other, letter + other
        swapped = head + tail[:1] + letter + tail[1:]
        return rng.choice([swapped, *(head + slip + tail for slip in slips)])

    noises, rng = (
        [word_by_word(_TYPOS, mistype), EndingNoise(_ENDINGS).prepare(materials)],
        Random(1),
    )
    for sentence in sentences:
        words = sentence.split()
        for noise in noises:
            words = noise(words, rng)
        spaces = [
            "" if a.isalpha() and b.islower() and rng.random() < _GLUED else " "
            for a, b in pairwise(words)
        ]
        yield "".join(map(str.__add__, words, [*spaces, ""], strict=False)), sentence
