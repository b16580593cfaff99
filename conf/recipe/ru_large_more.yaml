# @package _global_
# The second stage of `ru-large`: more noise, with more of it mined from the gold.
defaults:
  - ru_large
  - _self_

output: runs/ru_large_more
start: runs/ru_large/model
noise:
  mined: {boost: 7.0}
pretrain:
  corpus: {text: 0.19, noised_gold: 0.3, gold: 0.5, kept_errors: 0.65, seed: 7}
  updates: 680
  tokens_per_update: 2400
  options: {lr: 0.0009, dropout: 0.0, end_learning_rate: 0.0002}
finetune:
  updates: 0
