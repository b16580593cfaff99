# spell, made quickly and lighter, so that a tiny model learns to copy in time.
defaults:
  - spell
  - _self_

spell:
  tokens: {mean: 0.0, deviation: 0.05}
  characters: {mean: 0.0, deviation: 0.005}
  aspell_mode: ultra
  aspell_words: 2000
