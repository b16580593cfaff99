# @package _global_
# The recipe of the bundled `uk-fluency` model: `uk`, after one pass over UA-GEC's other track.
defaults:
  - adapt
  - _self_

output: runs/uk_fluency
adaptation: false
tokens_per_device: 3000
gold:
  held_out: 0.04
  most_held_out: null
  ua_gec: gec-fluency
  more: ["written:uk/pairs.tsv", "written:uk/pairs.tsv"]
finetune:
  updates: 170
  tokens_per_update: 6000
  checkpoint_every: 200
  options: {lr: 0.0007, dropout: 0.2}
decode:
  threshold: 0.45
  lexicons: [government, phrases, words]
evaluation:
  unlp_valid: true
  tune_threshold: false
