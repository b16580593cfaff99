# +baseline/search=pbt chooses the fine-tuning's rate, weight decay and epochs, on the first seed.
population: 8
rounds: 8
epochs_per_round: 0.5
learning_rate: [1.0e-05, 1.0e-04]
weight_decay: [0.0, 0.3]
