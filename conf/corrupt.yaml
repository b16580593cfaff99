defaults:
  - language_keys: every_key
  - language: ???
  - tokenizer: lossless
  - noise: laptop
  - gold: default  # whose edits are mined
  - _self_

seed: 1
cores: null  # null: all
