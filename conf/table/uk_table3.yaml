defaults: [uk_table2, _self_]

title: "Palma Gomez et al. (2023), Table 3: mT5 on synthetic data, then on gold data"
overrides: ["evaluation.m2=${inputs.valid}", "text.path=${inputs.text}"]
rows:
  mT5 base + 2M synthetic: {overrides: ["baseline.model=${inputs.mt5_base}", text.sentences=2000000]}
  mT5 large + 2M synthetic: {overrides: ["baseline.model=${inputs.mt5_large}", text.sentences=2000000]}
  mT5 large + 10M synthetic: {overrides: ["baseline.model=${inputs.mt5_large}"]}
