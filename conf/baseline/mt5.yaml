model: google/mt5-large   # any Hugging Face seq2seq model, by name or folder
prefix: ""                # put before each source
max_length: 128           # longer pairs are not trained on, and longer sentences are cut in parts
dropout: 0.1
folds: false              # read and write the letters of language.fold as their stand-ins
sentences_per_device: 16  # at most, in one batch; larger updates are summed from several
processes: null           # of torchrun; null: one for each GPU
sizes: null               # values of an MT5Config, to start from an untrained model instead
search: null              # Population Based Training; see baseline/search/pbt.yaml
