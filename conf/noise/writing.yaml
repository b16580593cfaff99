writing:
  _target_: fairseq_gec.preprocess.noise.writing.WritingNoise
  joins: 0.08     # share of the likely places where words are joined or taken apart
  capitals: 0.05  # share of the names that lose their capital
