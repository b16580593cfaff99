# @package _global_
# The second stage of `uk`: it goes on from uk_laptop's model, and learns to predict forms.
defaults:
  - override /noise: everyday

output: runs/uk_grammar
start: runs/uk_laptop/model
seeds: [1]
tokens_per_device: 3000
model:
  predict_forms: true
text:
  path: ???
  more: ["written:uk/life.txt", "written:uk/work.txt"]
  weights:
    life: 6
    work: 6
    ntrex_flores: 3
    ud_parlamint: 2
    webdoky: 2
    gnome_help: 2
    tatoeba: 1.5
    plug: 0.8
    laws: 0.3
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
  corpus: {shards: 6, text: 1.5, noised_gold: 5.0, gold: 1.0, seed: 3}
  updates: 3400
  checkpoint_every: 250
  tokens_per_update: 6000
  options: {dropout: 0.0, lr: 0.0025, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
finetune:
  updates: 0
evaluation:
  unlp_valid: true
  tune_threshold: false
