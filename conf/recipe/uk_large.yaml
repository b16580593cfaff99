# @package _global_
# The recipe of `uk-large`: the network of `uk` goes on, on top of XLM-R with adapters.
defaults:
  - uk_grammar
  - override /model: edits_pretrained
  - _self_

output: runs/uk_large
start: uk
partner: uk
spelling_words: 0
tokens_per_device: 1200
text:
  weights: {plug: 0.25, eltec: 0.25, laws: 0.1, tatoeba: 0.5}  # so little is read: let it be modern
gold:
  held_out: 0.003
noise:
  mined: {boost: 5.0}
pretrain:
  corpus: {shards: 1, text: 0.09, noised_gold: 0.3, gold: 0.0, seed: 3}
  updates: 760
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.0008, warmup_updates: 20, weight_decay: 0.05, end_learning_rate: 0.0005}
finetune:
  corpus: {shards: 1, text: 0.01, noised_gold: 0.0, gold: 1.0, kept_errors: 0.5}
  updates: 860
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.0006, dropout: 0.15, edit_weight: 1.0}
decode:
  threshold: 0.5
  word_threshold: 0.5
  form_threshold: 0.7
