endings:
  _target_: fairseq_gec.preprocess.noise.endings.EndingNoise
  rate: 0.02  # share of the words that are tried
