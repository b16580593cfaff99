# docs/papers.md gives the origin of each value. pretrain/laptop.yaml explains the keys.
corpus:
  shards: 1
  text: 0.0
  noised_gold: 0.0
  gold: 1.0
  max_pieces: 250
  kept_errors: 1.0
  seed: 2
updates: 5000
tokens_per_update: 4000
checkpoint_every: 1000
keep: best
options:
  criterion: label_smoothed_cross_entropy
  label_smoothing: 0.1
  source_word_dropout: 0.0
  optimizer: adafactor
  clip_norm: 1.0
  lr: 3.0e-05
  lr_scheduler: fixed
