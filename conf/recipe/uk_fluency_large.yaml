# @package _global_
# The recipe of `uk-fluency-large`: the network of uk_large, on a third of UA-GEC's other track.
defaults:
  - uk_fluency
  - _self_

output: runs/uk_fluency_large
start: runs/uk_large/model
partner: uk-fluency
tokens_per_device: 1200
gold:
  held_out: 0.003
finetune:
  corpus: {seed: 4}
  updates: 300
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.0005, dropout: 0.1}
decode:
  word_threshold: 0.5
  form_threshold: 0.5
