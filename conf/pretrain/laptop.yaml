corpus:
  shards: 8         # fairseq takes one an epoch, each with noise of its own
  text: 0.85        # passes over the clean text with noise, summed over the shards
  noised_gold: 2.0  # passes over the gold targets with noise
  gold: 1.0         # passes over the gold pairs
  max_pieces: 250   # longer pairs are left out, and counted
  seed: 1
  kept_errors: 1.0  # share of the noise that stays: less is closer to real text
updates: 4400
tokens_per_update: 3000
checkpoint_every: 500
keep: last          # the checkpoint that goes on: best (by F0.5) or last
options:            # of fairseq-train
  criterion: edit_weighted_cross_entropy
  edit_weight: 1.0
  label_smoothing: 0.0
  source_word_dropout: 0.0
  optimizer: muon
  weight_decay: 0.05
  clip_norm: 1.0
  lr: 0.003
  lr_scheduler: polynomial_decay
  warmup_updates: 50
  total_num_update: ${..updates}
  end_learning_rate: 0.0008
