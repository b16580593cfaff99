# @package _global_
# The recipe of the bundled `ru` model. Its card lists the files that the paths name.
defaults:
  - override /language: ru
  - override /noise: everyday
  - override /model: edits_forms

output: runs/ru
seeds: [1]
spelling_words: 100000
tokens_per_device: 24000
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
  corpus: {shards: 1, text: 10.0, noised_gold: 12.0, gold: 2.0}
  updates: 12000
  checkpoint_every: 2000
  tokens_per_update: 24000
  options: {lr: 0.003, warmup_updates: 100, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
finetune:
  corpus: {shards: 1, text: 0.03, noised_gold: 0.3, gold: 2.0}
  updates: 260
  keep: last
  checkpoint_every: 1000
  options: {lr: 0.0005, warmup_updates: 10, dropout: 0.1, disable_validation: true}
decode:
  threshold: 0.55
  word_threshold: 0.7
  lexicons: [government, phrases, words]
evaluation:
  tune_threshold: false
