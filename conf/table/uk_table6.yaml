defaults: [{inputs: uk}, _self_]

title: "Palma Gomez et al. (2023), Table 6: recall by the gold's error tags"
output: runs/uk_tables
recipe: uk_paper
published: unlp-valid-gec-fluency
recall_by_tag: true
overrides: ["evaluation.m2=${inputs.valid}", "text.path=${inputs.text}"]
rows:
  mT5 large + 10M synthetic: {recipe: uk_mt5, overrides: ["baseline.model=${inputs.mt5_large}"]}
  spell + BT, 35M, ensemble: {}
