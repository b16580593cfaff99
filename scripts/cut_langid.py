"""Cuts py3langid's model down to Cyrillic text, which loads in a tenth of the time.

Usage: python scripts/cut_langid.py
"""

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from py3langid.modelio import save_model

from fairseq_gec.languages.identification import CYRILLIC_MODEL

WRITTEN = [*b" '-", *range(0x80, 0xC0), *range(0xD0, 0xD4)]  # the bytes of Cyrillic words
FEWEST_BEST = 20  # a language in this script is the likeliest for many of its n-grams

full = LanguageIdentifier.from_model_file(MODEL_FILE)
moves = np.asarray(full.tk_nextmove).reshape(-1, 256)[np.asarray(full.tk_row)][:, WRITTEN]
states = np.array([0])
while len(reached := np.union1d(states, moves[states])) > len(states):
    states = reached
own_moves = np.zeros((len(states), 256), int)
own_moves[:, WRITTEN] = states.searchsorted(moves[states])
outputs = np.array(full.tk_output)[states]
features = np.unique(outputs[outputs >= 0])
weights = full.nb_ptc[features]
kept = np.bincount(weights.argmax(1), minlength=weights.shape[1]) >= FEWEST_BEST
languages = np.array(full.nb_classes)[kept].tolist()
own_outputs = np.where(outputs >= 0, features.searchsorted(outputs), -1)
model = (
    weights[:, kept],
    full.nb_pc[kept],
    languages,
    own_moves,
    np.arange(len(states)),
    own_outputs,
)
save_model(CYRILLIC_MODEL, model)
print(f"{len(features)} n-grams of {' '.join(languages)}")
