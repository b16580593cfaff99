defaults:
  - mt5
  - _self_

model: ai-forever/ruT5-large
prefix: "improve_grammar: "
dropout: 0.2
folds: true
