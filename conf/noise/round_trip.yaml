round_trip:
  _target_: fairseq_gec.preprocess.noise.round_trip.RoundTripNoise
  rate: ${oc.select:language.noise_rates.round_trip,0.1}  # a word without a set stays
  path: null          # confusion sets; without them, a recipe builds its own
  translations: null  # round trips made elsewhere; without them, language.translators run
  translate:
    sentences: 500000
    there: 5          # hypotheses in the pivot language (the paper's n)
    back: 5           # and of each of those (its m)
    engine: auto      # ctranslate2 if it is installed, or transformers
    batch_sentences: 32
  filters:
    min_overlap: 0.5  # share of the words that a round trip must keep, in order and in any form
    min_count: 2      # sentences that must show a replacement
    min_share: 0.02   # of all the replacements of its word
    size: 20
