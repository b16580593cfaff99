# Náplava and Straka's values for Russian.
spell:
  _target_: fairseq_gec.preprocess.noise.spell.SpellNoise
  tokens:
    mean: 0.15
    deviation: 0.2
    operations: {replace: 0.65, insert: 0.1, delete: 0.1, swap: 0.1, recase: 0.05}
  characters:
    mean: 0.02
    deviation: 0.01
    operations: {replace: 0.25, insert: 0.25, delete: 0.25, swap: 0.25}
  aspell_mode: normal
  aspell_words: 500000  # the most frequent words get a confusion set
  suggestions: 10
