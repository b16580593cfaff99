mined:
  _target_: fairseq_gec.preprocess.noise.mined.MinedNoise
  boost: ${oc.select:language.noise_rates.mined,2.0}  # times an error's rate in the gold data
  max_tokens: 2   # on either side of an edit
  max_rate: 0.5
  smoothing: 5    # added to a phrase's frequency, so that one sighting is not a rule
  spread: 0.0     # deviation of a factor on each sentence's rates: some writers err more
