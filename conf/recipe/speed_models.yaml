# @package _global_
# The text-form models that `benchmark speed` times. Its ensemble is the last three checkpoints.
defaults:
  - override /model: transformer_narrow
  - override /noise: mined

output: runs/speed_models
seeds: [1]
text:
  path: null
gold:
  held_out: 0.015
pretrain:
  corpus: {shards: 1, noised_gold: 1.4, gold: 0.3, max_pieces: 120}
  updates: 900
  tokens_per_update: 1600
  checkpoint_every: 100
  options: {lr: 0.002, end_learning_rate: 0.001, disable_validation: true}
finetune:
  corpus: {shards: 1, noised_gold: 0.1, gold: 0.8, max_pieces: 200}
  updates: 300
  tokens_per_update: 2400
  checkpoint_every: 20
  keep: last
  options: {lr: 0.001, disable_validation: true, keep_interval_updates: 3}
evaluation:
  tune_threshold: false
