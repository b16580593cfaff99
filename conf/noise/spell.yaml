# Náplava and Straka's values for Russian.
spell:
  _target_: fairseq_gec.preprocess.noise.spell.SpellNoise
  tokens:
    mean: ${oc.select:language.noise_rates.tokens,0.15}
    deviation: 0.2
    operations: {replace: 0.65, insert: 0.1, delete: 0.1, swap: 0.1, recase: 0.05}
  characters:
    mean: ${oc.select:language.noise_rates.characters,0.02}
    deviation: 0.01
    operations: {replace: 0.25, insert: 0.25, delete: 0.25, swap: 0.25}
  path: null            # confusion sets; without them, Aspell is asked
  aspell_mode: normal
  aspell_words: 500000  # a recipe builds sets for the most frequent words
  suggestions: 10
