# @package _global_
# The first stage of the bundled `ru` model. Its card lists the files that the paths name.
defaults:
  - override /language: ru
  - override /noise: dense_forms

output: runs/ru_laptop
seeds: [1]
spelling_words: 100000
tokens_per_device: 3000
text:
  path: ???
  weights:
    factrueval: 2
    nerel: 2
    ntrex_flores: 2
    opencorpora: 2
    ud_gsd: 2
    ruslit: 0.7
    tatoeba: 0.6
    javascript_info: 0  # its licence is revocable
gold:
  path: ???  # GERA's training set; RULEC-GEC and cLang-8 go in gold.more
  held_out: 0.1
assessment:
  labels: null  # ReLCo's training set
  trained_share: 0.3
pretrain:
  corpus: {shards: 6, text: 1.85, noised_gold: 6.0, gold: 1.0}
  updates: 3800
  tokens_per_update: 6000
  checkpoint_every: 250
  options: {weight_decay: 0.1, end_learning_rate: 0.0003, disable_validation: true}
finetune:
  corpus: {shards: 1, text: 0.005, noised_gold: 0.3, gold: 3.0}
  updates: 190
  keep: last
  options: {lr: 0.0005, warmup_updates: 10, dropout: 0.1, disable_validation: true}
decode:
  word_threshold: 0.8  # the noise has far more wrong forms than essays do
