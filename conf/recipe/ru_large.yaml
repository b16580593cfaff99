# @package _global_
# The first stage of `ru-large`: XLM-R with adapters, under two layers and the decoder of `ru`.
defaults:
  - ru_grammar
  - override /model: edits_pretrained
  - _self_

output: runs/ru_large
start: ru
partner: ru
spelling_words: 0
tokens_per_device: 1200
model:
  edit_bias: 1.4
text:
  weights: {ruslit: 0.3, tatoeba: 0.2}  # so little is read: let it be modern
gold:
  held_out: 0.01
noise:
  mined: {boost: 5.0}
pretrain:
  corpus: {shards: 1, text: 0.115, noised_gold: 0.3, gold: 0.0, seed: 3}
  updates: 780
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.001, warmup_updates: 20, weight_decay: 0.05, end_learning_rate: 0.0005}
finetune:
  corpus: {shards: 1, text: 0.012, noised_gold: 0.0, gold: 1.4, kept_errors: 0.3}
  updates: 350
  tokens_per_update: 1200
  checkpoint_every: 50
  options: {lr: 0.0006, dropout: 0.1}
