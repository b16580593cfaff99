# @package _global_
# The two stages of the mT5 baseline, in minutes, on a tiny untrained model of its class.
defaults:
  - /baseline: mt5
  - override /noise: spell_demo
  - override /pretrain: mt5
  - override /finetune: mt5

output: runs/baseline_demo
seeds: [42]
baseline:
  model: tiny untrained mT5
  max_length: 48
  dropout: 0.0
  sentences_per_device: 32
  sizes: {d_model: 96, d_kv: 24, d_ff: 192, num_heads: 4, num_layers: 2, num_decoder_layers: 2}
text:
  path: null
gold:
  held_out: 0.02
subwords:
  size: 1500
pretrain:
  corpus: {noised_gold: 1.0}
  updates: 900
  options: {optim: adamw_torch_fused, learning_rate: 0.003}
finetune:
  updates: 600
  keep: last
  options: {optim: adamw_torch_fused, learning_rate: 0.003, lr_scheduler_type: linear}
