grammar:
  _target_: fairseq_gec.preprocess.noise.grammar.GrammarNoise
  words: 0.075         # share of the words that are tried in another form
  phrases: 0.075       # and of the noun phrases, in another case
  prepositions: 0.05   # and of the prepositions, replaced or dropped
  spread: 0.7          # deviation of a factor on each sentence's rates
