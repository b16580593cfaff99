# @package _global_
# Katinskaia and Yangarber (2023), section 4: ruT5-large on spell noise, then on three corpora.
defaults:
  - /baseline: rut5
  - override /language: ru
  - override /noise: spell
  - override /pretrain: rut5
  - override /finetune: rut5
  - override /decode: paper

output: runs/ru_paper
seeds: [1, 2, 3]
text:
  path: ???  # WMT News Crawl
  sentences: 10000000
gold:
  path: ???  # RULEC-GEC's training set
  more: ???  # [cLang-8, ReLCo's training set]
decode:
  beam: 7
evaluation:
  metric: m2
  tune_threshold: false
