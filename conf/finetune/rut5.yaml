# docs/papers.md gives the origin of each value. pretrain/mt5.yaml explains the keys.
corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0, max_pieces: 250, seed: 2}
updates: null
sentences_per_update: 6
checkpoint_every: 2000
keep: last
options:
  learning_rate: 3.83229e-05
  weight_decay: 0.180335
  num_train_epochs: 2
