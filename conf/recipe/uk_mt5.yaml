# @package _global_
# Palma Gomez, Rozovskaya and Roth (2023), section 5.1: mT5 on spell noise, then on gold data.
defaults:
  - /baseline: mt5
  - override /tokenizer: stanza
  - override /noise: spell
  - override /pretrain: mt5
  - override /finetune: mt5
  - override /decode: paper

output: runs/uk_mt5
seeds: [42]
text:
  path: ???  # cc100:uk, or its file
  sentences: 10000000
gold:
  ua_gec: gec-fluency
evaluation:
  unlp_valid: true
  tune_threshold: false
