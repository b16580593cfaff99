# @package _global_
# The second stage of `ru`: it goes on from ru_laptop's model, and learns to predict forms.
defaults:
  - override /language: ru
  - override /noise: everyday

output: runs/ru_grammar
start: runs/ru_laptop/model
seeds: [1]
tokens_per_device: 3000
model:
  predict_forms: true
text:
  path: ???
  more: ["written:ru/life.txt", "written:ru/work.txt"]
  weights:
    life: 5
    work: 5
    factrueval: 2
    nerel: 2
    ntrex_flores: 2
    opencorpora: 2
    ud_gsd: 2
    rublimp_sources: 1.5
    ruslit: 0.8
    tatoeba: 0.8
    javascript_info: 0  # its licence is revocable
gold:
  path: ???  # GERA's training set
  held_out: 0.1
  more: ["written:ru/pairs.tsv", "written:ru/pairs.tsv"]
pretrain:
  corpus: {shards: 6, text: 2.5, noised_gold: 6.0, gold: 1.5, seed: 3}
  updates: 3400
  checkpoint_every: 250
  tokens_per_update: 6000
  options: {dropout: 0.0, lr: 0.0025, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
finetune:
  updates: 0
evaluation:
  tune_threshold: false
