# @package _global_
# The last stage of `ru-large`: a pass over GERA alone.
defaults:
  - adapt
  - _self_

output: runs/ru_large_final
start: runs/ru_large/model
adaptation: false
tokens_per_device: 1200
gold:
  path: ???
  held_out: 0.01
finetune:
  updates: 130
  tokens_per_update: 1200
  options: {lr: 0.0005, dropout: 0.1}
decode:
  threshold: 0.45
  word_threshold: 0.6
  lexicons: [government, phrases, words]
evaluation:
  tune_threshold: false
