"""Turn the Russian Learner Corpus's edits into preprocess/confusion/error_patterns/rlc.tsv.

Usage: python scripts/mine_rlc.py annotations.csv.xz TEXT_FOLDER OUT.tsv
The edits come without their sentences, so clean text tells how often each phrase was right.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Indel

from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.patterns import count_phrases, with_right_counts
from fairseq_gec.preprocess.confusion.sets import write_confusions
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tokens import is_punctuation, plain, spaced

MAX_TOKENS, ALIKE, SAMPLED_LINES = 2, 0.6, 20_000
RUSSIAN = Language.load("ru")


def is_russian(phrase: str) -> bool:
    words = phrase.split()
    is_own = all(RUSSIAN.is_own_word(word) or is_punctuation(word) for word in words)
    return is_own and len(words) <= MAX_TOKENS


def main(annotations: Path, folder: Path, output: Path) -> None:
    rows = list(csv.DictReader(read_lines(annotations)))
    edits = Counter(tuple(spaced(plain(row[k])) for k in ("correction", "quote")) for row in rows)
    # One sighting of a reworded phrase says little; one of a misspelt word is a real error.
    errors = Counter(
        {
            (right, wrong): count
            for (right, wrong), count in edits.items()
            if right != wrong and is_russian(right) and is_russian(wrong)
            if count > 1 or Indel.normalized_similarity(right, wrong) >= ALIKE
        }
    )
    sentences = []
    for path in sorted(folder.iterdir()):
        lines = list(read_lines(path))
        sentences += [spaced(line).split() for line in lines[:: len(lines) // SAMPLED_LINES + 1]]
    scale = len({row["sentence_id"] for row in rows}) / len(sentences)
    seen = count_phrases({right for right, _ in errors}, sentences)
    scaled = Counter({phrase: round(scale * count) for phrase, count in seen.items()})
    write_confusions(output, with_right_counts(errors, scaled))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
