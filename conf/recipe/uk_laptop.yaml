# @package _global_
# The recipe of the bundled `uk` model. Its card lists the files that text.path holds.
defaults:
  - override /noise: dense

output: runs/uk_laptop
seeds: [1]
spelling_words: 100000
tokens_per_device: 3000
text:
  path: ???
  weights:
    ntrex_flores: 3
    ud_parlamint: 2
    webdoky: 2
    laws: 0.35
    # These are for non-commercial use only.
    brown_uk: 0
    javascript_info: 0
    mova_zoloto: 0
    nashi_groshi: 0
    ud_iu: 0
    wmt_refs: 0
pretrain:
  corpus: {shards: 8, text: 2.0, noised_gold: 4.0, gold: 1.5}
  updates: 7000
  checkpoint_every: 250
  tokens_per_update: 6000
  options: {weight_decay: 0.1, end_learning_rate: 0.0003, disable_validation: true}
finetune:
  options: {dropout: 0.1}
evaluation:
  unlp_valid: true
