# @package _global_
# Three tiny models in minutes. Their only clean text is the corrected side of UA-GEC.
defaults:
  - override /model: edits_words_tiny
  - override /noise: demo

output: runs/demo
text:
  path: null
subwords:
  size: 2000
pretrain:
  corpus: {shards: 2, noised_gold: 1.0, gold: 0.2}
  updates: 300
  tokens_per_update: 2000
  options: {lr: 0.005, end_learning_rate: 0.002}
finetune:
  corpus: {shards: 1, noised_gold: 0.1, gold: 1.0}
  updates: 200
  tokens_per_update: 2000
  options: {lr: 0.002}
