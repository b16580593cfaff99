ua_gec: gec-only  # or gec-fluency; used for Ukrainian, unless you give files
path: null        # an M2 file, or a TSV file of source and target
source: null      # or two parallel files
target: null
more: []          # further M2, TSV, ReLCo or labelled JSON Lines files, all for training
spelling: []      # TSV files that only the spelling suggestions learn from
tokenized: false  # whether TSV or parallel files are tokenised already
sentences: null   # use only the first so many
most_held_out: null  # documents; in a file of pairs, each sentence is one
held_out: 0.04    # share of the documents; with 0, checkpoints are selected on train
