"""Rebuild the scorer's table of how spaCy's English model tags Cyrillic words.

Usage: python scripts/learn_english_tags.py [TRAINING.m2 ...]
It reads UA-GEC train and the files given, and needs en_core_web_sm. A new table changes scores, so
raise the number in its name, in fairseq_gec/scoring/tagging.py.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import spacy
from spacy.tokens import Doc

from fairseq_gec.preprocess.gold.ua_gec import read_train
from fairseq_gec.scoring.tagging import TABLE, default_tag, table_keys
from fairseq_gec.text.m2 import read_m2
from fairseq_gec.text.output import write_lines

LEAST_SIGHTINGS = 40

sentences = [each.references[0].split() for each in read_train("gec-fluency")]
sentences += [each.references()[0] for name in sys.argv[1:] for each in read_m2(Path(name))]
nlp = spacy.load("en_core_web_sm", disable=["ner", "parser", "lemmatizer"])
tags: dict[str, Counter[str]] = defaultdict(Counter)
for document in nlp.pipe(Doc(nlp.vocab, words) for words in sentences):
    for token in document:
        for key in table_keys(token.text):
            tags[key][token.pos_] += 1

likeliest = {k: c.most_common(1)[0][0] for k, c in tags.items() if c.total() >= LEAST_SIGHTINGS}
table = {}
for key, tag in sorted(likeliest.items()):
    word = key.removeprefix("*") or key
    without_entry = default_tag(word)
    if key == word:
        without_entry = likeliest.get(table_keys(word)[1], without_entry)
    if tag != without_entry:
        table[key] = tag
write_lines(TABLE, (f"{key}\t{tag}" for key, tag in table.items()))
