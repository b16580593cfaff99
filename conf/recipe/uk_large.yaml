# @package _global_
# Adapters on XLM-R, which average with `uk`.
defaults:
  - uk_grammar
  - override /model: edits_pretrained
  - _self_

output: runs/uk_large
start: null
partner: uk
spelling_words: 0
tokens_per_device: 1500
gold:
  held_out: 0.003
pretrain:
  corpus: {shards: 1, text: 0.018, noised_gold: 0.15, gold: 0.1}
  updates: 420
  tokens_per_update: 1500
  checkpoint_every: 50
  options: {lr: 0.001, warmup_updates: 20, weight_decay: 0.05, end_learning_rate: 0.0006}
finetune:
  corpus: {shards: 1, text: 0.002, noised_gold: 0.0, gold: 1.0}
  updates: 600
  tokens_per_update: 1500
  checkpoint_every: 50
  options: {lr: 0.0007, dropout: 0.0, edit_weight: 1.0}
decode:
  threshold: 0.5
  word_threshold: 0.5
  form_threshold: 0.7
