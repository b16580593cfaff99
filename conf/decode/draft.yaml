beam: 1                   # 1: greedy, with the source as the draft; more: fairseq's beam search
threshold: 0.3            # drop edits of lower confidence; a model folder brings its own
word_threshold: 0.0       # the same for the model's edits to words, of which it may be too sure
form_threshold: 0.6       # and for another form of a word, where the model predicts forms
lexicons: []              # any of government, phrases and words: lists of wrong usage to mend
known_words_only: true    # drop edits that write a word which the dictionary lacks
dictionary_repairs: true  # mend Latin look-alike letters, and negation joined to a verb
max_edit_words: 4         # drop edits that remove or write more tokens; null: no limit
drop_repetitions: true    # leave a short sentence alone if the model repeats its words
passes: 1                 # correct a changed sentence again, up to so many times in all
average_weights: false    # make one model of several checkpoints of one training
encoder: null             # a folder with a large model's pretrained encoder; null: from the hub
batch_pieces: 2000        # at most
precision: auto           # fp32, bf16, fp16 or int8
device: auto              # cpu or cuda
