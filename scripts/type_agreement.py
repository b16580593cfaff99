"""How often our error types agree with UA-GEC's tags.

Usage: python scripts/type_agreement.py GOLD.m2
"""

import sys
from collections import Counter
from pathlib import Path

from fairseq_gec.languages.error_types import ErrorTypes
from fairseq_gec.languages.language import Language
from fairseq_gec.text.m2 import read_m2

TYPES_OF_TAG = {
    "Punctuation": {"punctuation"},
    "Spelling": {"spelling", "euphony", "capitalisation"},
    "G/Case": {"case"},
    "G/Prep": {"preposition"},
    "G/Number": {"number"},
    "G/Tense": {"tense"},
    "G/Conjunction": {"conjunction"},
    "G/Gender": {"gender"},
    "G/Aspect": {"aspect"},
}

types = ErrorTypes(Language.load("uk"))
pairs = Counter(
    (tag, types.of_edit(sentence.words, edit))
    for sentence in read_m2(Path(sys.argv[1]))
    for annotations in sentence.annotators.values()
    for edit, tag in annotations
)
all_agreed = all_tagged = 0
for tag, ours in TYPES_OF_TAG.items():
    agreed = sum(pairs[tag, kind] for kind in ours)
    tagged = sum(count for (other, _), count in pairs.items() if other == tag)
    all_agreed, all_tagged = all_agreed + agreed, all_tagged + tagged
    print(f"{tag:15}{tagged:6}{100 * agreed / max(tagged, 1):6.0f}%")
print(f"{'all these':15}{all_tagged:6}{100 * all_agreed / all_tagged:6.0f}%   of {pairs.total()}")
