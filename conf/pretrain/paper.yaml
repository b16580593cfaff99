# docs/papers.md gives the origin of each value. pretrain/laptop.yaml explains the keys.
corpus:
  shards: 35
  text: 1.0
  noised_gold: 0.0
  gold: 0.0
  max_pieces: 250
  kept_errors: 1.0
  seed: 1
updates: 280000
tokens_per_update: 32000
checkpoint_every: 2000
keep: best
options:
  criterion: label_smoothed_cross_entropy
  label_smoothing: 0.1
  source_word_dropout: 0.0
  optimizer: adam
  adam_betas: (0.9, 0.98)
  adam_eps: 1.0e-08
  clip_norm: 1.0
  lr: 0.0005
  lr_scheduler: inverse_sqrt
  warmup_updates: 4000
