# @package _global_
# The recipe of the bundled `uk` model. Its card lists the files that text.path holds.
output: runs/uk_laptop
seeds: [1]
spelling_words: 100000
text:
  path: ???
  weights:
    brown_uk: 2
    mova_zoloto: 2
    nashi_groshi: 2
    ntrex_flores: 2
    ud_iu: 2
    wmt_refs: 2
    laws: 0.15
    plug: 0.35
    eltec: 0.3
    javascript_info: 0  # its licence is revocable
finetune:
  options: {dropout: 0.1}
evaluation:
  unlp_valid: true
