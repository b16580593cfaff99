morphology:
  _target_: fairseq_gec.preprocess.noise.morphology.MorphologyNoise
  rate: 0.025
  falloff: 0.2  # a form is this much less likely for each further grammeme that changes
