# @package _global_
# The last stage of the bundled `uk` model: a pass over the gold, with no noise.
defaults:
  - uk_fluency
  - _self_

output: runs/uk_final
start: runs/uk_grammar/model
gold:
  ua_gec: gec-only
  held_out: 0.003
finetune:
  updates: 200
  checkpoint_every: 300
  options: {lr: 0.0011, dropout: 0.15, edit_weight: 0.8}
decode:
  threshold: 0.5
  word_threshold: 0.58
  form_threshold: 0.7
  lexicons: [government]
