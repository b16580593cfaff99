defaults: [{inputs: uk}, _self_]

title: "Palma Gomez et al. (2023), Table 2: mT5 on gold data alone"
output: runs/uk_tables
recipe: uk_mt5
published: unlp-valid-gec-fluency
overrides: ["evaluation.m2=${inputs.valid}"]
rows:
  mT5 base: {overrides: ["baseline.model=${inputs.mt5_base}", pretrain.updates=0, text.path=null]}
  mT5 large: {overrides: ["baseline.model=${inputs.mt5_large}", pretrain.updates=0, text.path=null]}
