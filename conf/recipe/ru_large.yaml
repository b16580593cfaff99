# @package _global_
# Adapters on XLM-R, which average with `ru`.
defaults:
  - ru_grammar
  - override /model: edits_pretrained
  - _self_

output: runs/ru_large
start: null
partner: ru
spelling_words: 0
tokens_per_device: 1500
gold:
  held_out: 0.01
pretrain:
  corpus: {shards: 1, text: 0.06, noised_gold: 0.5, gold: 0.5}
  updates: 600
  tokens_per_update: 1500
  checkpoint_every: 50
  options: {lr: 0.001, warmup_updates: 20, weight_decay: 0.05, end_learning_rate: 0.0003}
finetune:
  corpus: {shards: 1, text: 0.005, noised_gold: 0.0, gold: 1.5, kept_errors: 0.3}
  updates: 250
  tokens_per_update: 1500
  checkpoint_every: 50
  options: {lr: 0.0005, dropout: 0.0}
