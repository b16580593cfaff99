# Sources apply in this order. Spell noise is light: a small model should learn real errors first.
defaults:
  - mined
  - morphology
  - letters
  - spell
  - _self_

spell:
  tokens: {mean: 0.0, deviation: 0.025}
  characters: {mean: 0.0, deviation: 0.005}
  aspell_mode: ultra
  aspell_words: 30000
