# @package _global_
# The first stage of the bundled `uk` model. Its card lists the files that text.path holds.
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
finetune:  # one pass over the gold: with more, the model learns it by heart
  corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0}
  updates: 170
  tokens_per_update: 6000
  checkpoint_every: 200
  keep: last
  options: {lr: 0.001, warmup_updates: 10, dropout: 0.2, edit_weight: 0.8, disable_validation: true}
decode:
  threshold: 0.55  # the best on half of UNLP valid; see scripts/card_figures.py
evaluation:
  unlp_valid: true
  tune_threshold: false
