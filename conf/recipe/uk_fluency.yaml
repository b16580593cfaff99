# @package _global_
# The recipe of the bundled `uk-fluency` model: `uk`, after one pass over UA-GEC's other track.
defaults:
  - adapt
  - _self_

output: runs/uk_fluency
gold:
  ua_gec: gec-fluency
  more: ["written:uk/pairs.tsv", "written:uk/pairs.tsv"]
finetune:
  checkpoint_every: 200
  keep: last
  options: {disable_validation: true}
decode:
  threshold: 0.45
  lexicons: [government, phrases, words]
evaluation:
  unlp_valid: true
  tune_threshold: false
