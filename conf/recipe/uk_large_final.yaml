# @package _global_
# The last stage of `uk-large`: back to the GEC-only track, for half of a pass.
defaults:
  - uk_final
  - _self_

output: runs/uk_large_final
start: runs/uk_fluency_large/model
partner: uk
tokens_per_device: 1200
finetune:
  corpus: {seed: 9}
  updates: 220
  tokens_per_update: 2400
  checkpoint_every: 50
  options: {lr: 0.0005, dropout: 0.15, pretrained_dropout: 0.1, edit_weight: 1.0}
decode:
  word_threshold: 0.6
  form_threshold: 0.6
