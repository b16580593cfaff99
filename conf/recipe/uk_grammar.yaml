# @package _global_
# The second stage of `uk`: it goes on from uk_laptop's model, and learns to predict forms.
defaults:
  - override /noise: everyday

output: runs/uk_grammar
start: runs/uk_laptop/model
seeds: [1]
spelling_words: 100000
tokens_per_device: 3000
model:
  predict_forms: true
text:
  path: ???
  more: ["written:uk/life.txt", "written:uk/work.txt"]
  weights:
    life: 4
    work: 4
    ntrex_flores: 3
    ud_parlamint: 2
    webdoky: 2
    gnome_help: 2
    tatoeba: 1.5
    laws: 0.4
    # These are for non-commercial use only.
    brown_uk: 0
    javascript_info: 0
    mova_zoloto: 0
    nashi_groshi: 0
    ud_iu: 0
    wmt_refs: 0
gold:
  more: ["written:uk/pairs.tsv", "written:uk/pairs.tsv"]
pretrain:
  corpus: {shards: 1, text: 0.45, noised_gold: 2.0, gold: 0.5}
  updates: 1800
  checkpoint_every: 200
  tokens_per_update: 6000
  options: {lr: 0.0025, warmup_updates: 40, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
finetune:
  corpus: {shards: 1, text: 0.02, noised_gold: 0.0, gold: 1.0}
  updates: 250
  tokens_per_update: 6000
  checkpoint_every: 1000
  keep: last
  options: {lr: 0.0008, warmup_updates: 10, dropout: 0.1, edit_weight: 0.8, disable_validation: true}
decode:
  threshold: 0.55
  lexicons: [government]
evaluation:
  unlp_valid: true
  tune_threshold: false
