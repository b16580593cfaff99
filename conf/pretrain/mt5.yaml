# For a baseline, `options` are those of transformers' TrainingArguments.
corpus: {shards: 1, text: 1.0, noised_gold: 0.0, gold: 0.0, max_pieces: 250, seed: 1}
updates: null  # null: as many as num_train_epochs takes
sentences_per_update: 32
checkpoint_every: 5000
keep: last
options:       # those with which Xue et al. (2021) fine-tune
  optim: adafactor
  learning_rate: 0.001
  lr_scheduler_type: constant
  num_train_epochs: 1
