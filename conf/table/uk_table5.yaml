defaults: [{inputs: uk}, _self_]

title: "Palma Gomez et al. (2023), Table 5: Transformer-big with and without round-trip errors"
output: runs/uk_tables
recipe: uk_paper
published: unlp-valid-gec-fluency
inputs:
  updates_15m: 120000  # about ten epochs, as uk_paper's are of 35M
overrides: ["evaluation.m2=${inputs.valid}", "text.path=${inputs.text}"]
rows:
  spell, 15M, single:
    system: mean
    overrides: &spell [~noise.round_trip, text.sentences=15000000, "pretrain.updates=${inputs.updates_15m}"]
  spell, 15M, ensemble: {overrides: *spell}
  spell + BT, 15M, single:
    system: mean
    overrides: &both [text.sentences=15000000, "pretrain.updates=${inputs.updates_15m}"]
  spell + BT, 15M, ensemble: {overrides: *both}
  spell + BT, 35M, single: {system: mean}
  spell + BT, 35M, ensemble: {}
