# @package _global_
# The first stage of `uk-large`: XLM-R with adapters, under two layers and the decoder of `uk`.
defaults:
  - uk_grammar
  - override /model: edits_pretrained
  - _self_

output: runs/uk_large
start: uk
partner: uk
spelling_words: 0
tokens_per_device: 1200
model:
  edit_bias: 1.2
text:
  weights: {plug: 0.25, eltec: 0.25, laws: 0.1, tatoeba: 0.5}  # so little is read: let it be modern
gold:
  held_out: 0.003
noise:
  mined: {boost: 5.0}
pretrain:
  corpus: {shards: 1, text: 0.04, noised_gold: 0.05, gold: 0.0, seed: 3}
  updates: 250
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.001, warmup_updates: 20, weight_decay: 0.05, end_learning_rate: 0.0008}
finetune:
  corpus: {shards: 1, text: 0.01, noised_gold: 0.0, gold: 1.0, kept_errors: 0.5}
  updates: 850
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.0008, dropout: 0.1, edit_weight: 1.0}
decode:
  threshold: 0.5
  word_threshold: 0.6
  form_threshold: 0.6
