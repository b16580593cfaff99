# @package _global_
# Confusion sets and shards, for your own training. pretrain.corpus sets their size.
defaults:
  - override /pretrain: paper

output: runs/corpus
train: false
pretrain:
  corpus: {shards: 1}
finetune:
  updates: 0
