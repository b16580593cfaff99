# Fits the default rule of `assess` to your own labelled answers.
model: ru
labels: ???  # in any format that `assess` reads; the model must not have been trained on them
output: runs/refit
