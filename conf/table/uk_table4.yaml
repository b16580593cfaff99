defaults: [{inputs: uk}, _self_]

title: "Palma Gomez et al. (2023), Table 4: the submitted systems on UNLP test"
output: runs/uk_tables
recipe: uk_paper
published: unlp-test
inputs:
  test_fluency: ???  # the test set's M2 files
  test_gec_only: ???
overrides: ["text.path=${inputs.text}"]
rows:
  mT5 large, GEC+Fluency:
    recipe: uk_mt5
    overrides:
      - baseline.model=${inputs.mt5_large}
      - evaluation.m2=${inputs.test_fluency}
      - gold.more=['${inputs.valid}']
    note: also trained on valid, as in the paper
  seq2seq, GEC+Fluency: {overrides: ["evaluation.m2=${inputs.test_fluency}"]}
  mT5 large, GEC-only:
    recipe: uk_mt5
    overrides:
      - baseline.model=${inputs.mt5_large}
      - evaluation.m2=${inputs.test_gec_only}
      - gold.ua_gec=gec-only
  seq2seq, GEC-only: {overrides: ["evaluation.m2=${inputs.test_gec_only}", gold.ua_gec=gec-only]}
