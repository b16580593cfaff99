"""What a model expects in a word's place: the word itself, or some word that fills a slot."""

from fairseq_gec.languages.slots import SLOTS

CLASSES = ("kept", "uninflected", *SLOTS)
KEPT, UNINFLECTED = range(2)
