# docs/papers.md gives the origin of each value. pretrain/mt5.yaml explains the keys.
corpus: {shards: 1, text: 1.0, noised_gold: 0.0, gold: 0.0, max_pieces: 250, seed: 1}
updates: 1480000
sentences_per_update: 6
checkpoint_every: 20000
keep: last
options:
  learning_rate: 5.0e-05
  weight_decay: 0.0
