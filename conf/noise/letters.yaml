letters:
  _target_: fairseq_gec.preprocess.noise.letters.LetterNoise
  rate: ${oc.select:language.noise_rates.letters,0.015}  # share of the words that are tried
