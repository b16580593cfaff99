# @package _global_
# `uk` goes on, with the probabilities of `uk-large` as most of its labels.
defaults:
  - uk_large
  - override /model: edits_words
  - _self_

output: runs/uk_distilled
partner: null
tokens_per_device: 3000
pretrain:
  updates: 0
finetune:
  corpus: {text: 0.06, gold: 0.35, kept_errors: 0.3, seed: 6}
  updates: 240
  tokens_per_update: 3000
  options: {lr: 0.0005, dropout: 0.0, teacher: uk-large, teacher_weight: 0.7}
decode:
  word_threshold: 0.58
  form_threshold: 0.7
