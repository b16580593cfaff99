# @package _global_
# Palma Gomez, Rozovskaya and Roth (2023), the submitted system: three Transformer-bigs.
defaults:
  - override /tokenizer: stanza
  - override /noise: paper
  - override /model: transformer_big
  - override /pretrain: paper
  - override /finetune: paper
  - override /decode: paper

output: runs/uk_paper
seeds: [1, 2, 3]
text:
  path: ???  # cc100:uk, or its file
  sentences: 35000000
gold:
  ua_gec: gec-fluency
  held_out: 0.0
subwords:
  size: 32000
  sentences: 2000000
evaluation:
  unlp_valid: true
  tune_threshold: false
