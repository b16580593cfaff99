# pretrain/mt5.yaml explains the keys.
corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0, max_pieces: 250, seed: 2}
updates: null
sentences_per_update: 32
checkpoint_every: 500
keep: best
options:
  optim: adafactor
  learning_rate: 0.001
  lr_scheduler_type: constant
  num_train_epochs: 5
