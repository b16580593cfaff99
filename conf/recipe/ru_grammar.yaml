# @package _global_
# The second stage of `ru`: it goes on from ru_laptop's model, and learns to predict forms.
defaults:
  - override /language: ru
  - override /noise: everyday

output: runs/ru_grammar
start: runs/ru_laptop/model
seeds: [1]
spelling_words: 100000
tokens_per_device: 3000
model:
  predict_forms: true
text:
  path: ???
  more: ["written:ru/life.txt", "written:ru/work.txt"]
  weights:
    life: 3
    work: 3
    factrueval: 2
    nerel: 2
    ntrex_flores: 2
    opencorpora: 2
    ud_gsd: 2
    rublimp_sources: 1.5
    tatoeba: 0.8
    javascript_info: 0  # its licence is revocable
gold:
  path: ???  # GERA's training set; RULEC-GEC and cLang-8 go in gold.more
  held_out: 0.05
  more: ["written:ru/pairs.tsv", "written:ru/pairs.tsv"]
assessment:
  labels: null  # ReLCo's training set
  trained_share: 0.3
pretrain:
  corpus: {shards: 1, text: 0.7, noised_gold: 2.0, gold: 0.5}
  updates: 1800
  checkpoint_every: 200
  tokens_per_update: 6000
  options: {lr: 0.0025, warmup_updates: 40, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
finetune:
  corpus: {shards: 1, text: 0.04, noised_gold: 0.0, gold: 2.5, kept_errors: 0.3}
  updates: 380
  keep: last
  checkpoint_every: 1000
  options: {lr: 0.0007, warmup_updates: 10, dropout: 0.15, disable_validation: true}
decode:
  threshold: 0.55
  word_threshold: 0.7
  form_threshold: 0.7
  lexicons: [government, phrases, words]
evaluation:
  tune_threshold: false
