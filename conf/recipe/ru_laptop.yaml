# @package _global_
# The recipe of the bundled `ru` model. Its card lists the files that the paths name.
defaults:
  - override /language: ru

output: runs/ru_laptop
seeds: [1]
text:
  path: ???
  weights:
    factrueval: 2
    nerel: 2
    ntrex_flores: 2
    opencorpora: 2
    ud_gsd: 2
    ruslit: 0.7
    tatoeba: 0.6
    javascript_info: 0  # its licence is revocable
gold:
  path: ???  # GERA's training set; RULEC-GEC and cLang-8 go in gold.more
  held_out: 0.1
