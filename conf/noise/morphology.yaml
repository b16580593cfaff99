morphology:
  _target_: fairseq_gec.preprocess.noise.morphology.MorphologyNoise
  rate: ${oc.select:language.noise_rates.morphology,0.025}
  falloff: 0.2       # a form weighs this much less for each grammeme that changes,
  gold_weight: 0.01  # and this much more for each gold edit that shows the same change
