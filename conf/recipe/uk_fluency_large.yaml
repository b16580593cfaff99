# @package _global_
# The recipe of `uk-fluency-large`: uk_large's network reads more noise, then UA-GEC's other track.
defaults:
  - uk_large
  - _self_

output: runs/uk_fluency_large
start: runs/uk_large/model
partner: uk-fluency
gold:
  ua_gec: gec-fluency
pretrain:
  corpus: {text: 0.07, noised_gold: 0.0, kept_errors: 0.7, seed: 7}
  updates: 200
  tokens_per_update: 2400
  options: {lr: 0.0008, dropout: 0.0}
finetune:
  corpus: {text: 0.005, seed: 8}
  updates: 400
  tokens_per_update: 2400
  options: {dropout: 0.15, pretrained_dropout: 0.1}
decode:
  threshold: 0.45
  word_threshold: 0.5
  form_threshold: 0.5
  lexicons: [government, phrases, words]
