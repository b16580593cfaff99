"""How wrapping changes the edits, and what finding the prose costs.

Usage: python scripts/measure_documents.py MODEL TEXT   (a paragraph a line)
"""

import sys
import textwrap
import time
from pathlib import Path

from fairseq_gec import Corrector
from fairseq_gec.text.files import read_lines

corrector = Corrector.load(sys.argv[1])
paragraphs = [" ".join(line.split()) for line in read_lines(Path(sys.argv[2])) if len(line) > 100]


def words(texts: list[str], tokenized: bool = False) -> list[list[str]]:
    return [each.corrected.split() for each in corrector.correct(texts, tokenized)]


started = time.perf_counter()
unwrapped = words(paragraphs)
print(f"{len(paragraphs)} paragraphs, {time.perf_counter() - started:.1f} s")
for width in (40, 50, 60, 72, 80, 100):
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    wrapped = words(list(map(wrapper.fill, paragraphs)))
    same = sum(a == b for a, b in zip(unwrapped, wrapped, strict=True))
    print(f"width {width}: {same / len(paragraphs):.1%} get the unwrapped paragraph's edits")
