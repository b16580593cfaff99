# Fits the default rule of `assess` to your own labelled answers.
model: ru
labels: ???  # in any format that `assess` reads; the model must not have been trained on them
output: runs/refit
trained_share: 0.0  # the recipe's assessment.trained_share, if it trained the model on these labels
also: []  # labels that only teach, as [{model: ru, labels: FILE, trained_share: 0.3}]
cores: null  # these three are as in every recipe
gpus: null
dry_run: false
