# Teaches grammar. It comes first, because it reads the phrases of the clean sentence.
defaults:
  - grammar
  - writing
  - mined
  - endings
  - letters
  - spell
  - _self_

mined: {boost: 2.5, spread: 0.7}
letters: {rate: 0.012}
spell:
  tokens: {mean: 0.0, deviation: 0.012}
  characters: {mean: 0.0, deviation: 0.004}
  aspell_mode: ultra
  aspell_words: 10000
