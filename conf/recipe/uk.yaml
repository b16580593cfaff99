# @package _global_
# The recipe of the bundled `uk` model. Its card lists the files that text.path holds.
defaults:
  - override /noise: everyday
  - override /model: edits_forms

output: runs/uk
seeds: [1]
spelling_words: 100000
tokens_per_device: 24000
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
  corpus: {shards: 1, text: 8.0, noised_gold: 12.0, gold: 2.0}
  updates: 12000
  checkpoint_every: 2000
  tokens_per_update: 24000
  options: {lr: 0.003, warmup_updates: 100, weight_decay: 0.1, end_learning_rate: 0.0001, disable_validation: true}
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
