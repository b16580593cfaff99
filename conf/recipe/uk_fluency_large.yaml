# @package _global_
# The model of uk_large, on UA-GEC's other track.
defaults:
  - uk_fluency
  - _self_

output: runs/uk_fluency_large
start: runs/uk_large/model
partner: uk-fluency
tokens_per_device: 1500
gold:
  held_out: 0.003
finetune:
  updates: 240
  tokens_per_update: 1500
  checkpoint_every: 50
  options: {lr: 0.0004, dropout: 0.0}
