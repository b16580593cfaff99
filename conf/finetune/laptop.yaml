# pretrain/laptop.yaml explains the keys.
corpus:
  shards: 3
  text: 0.06
  noised_gold: 0.3
  gold: 2.5
  max_pieces: 250
  kept_errors: 1.0
  seed: 2
updates: 900
tokens_per_update: 3000
checkpoint_every: 150
keep: best
options:
  criterion: edit_weighted_cross_entropy
  edit_weight: 1.0
  label_smoothing: 0.0
  source_word_dropout: 0.0
  optimizer: muon
  weight_decay: 0.05
  clip_norm: 1.0
  lr: 0.0012
  lr_scheduler: polynomial_decay
  warmup_updates: 20
  total_num_update: ${..updates}
  end_learning_rate: 0.0
