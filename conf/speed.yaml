# `fairseq-gec benchmark speed`. decode.KEY= sets decoding, and recipe.KEY= the models' recipe.
cases: [
  ensemble-throughput, ensemble-latency, ensemble-nbest, single-latency, single-throughput,
  bundled-throughput, greedy-throughput, limit-latency, limit-throughput,
  first-answer, process-throughput, process-memory,
]
sentences: 240              # that are scored, and timed beside CTranslate2
fairseq_sentences: 48       # of those: timed beside fairseq, and one by one with a single model
latency_sentences: 8        # timed one by one with the ensemble
batch_sizes: [16, 32, 64]   # CTranslate2 gets its best
widening: 4                 # from width 256 to Transformer-big's 1024
text: null                  # Ukrainian, for the whole processes; null: the gold's sentences
process_lines: 6000         # of those: timed beside the peer. Our memory is measured on all
