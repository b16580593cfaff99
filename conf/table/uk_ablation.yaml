defaults:
  - size: short
  - _self_

title: Sources of noise for Ukrainian, at an equal number of updates
output: runs/uk_ablation
recipe: uk_laptop
inputs:
  round_trip_sets: "null"  # a file; null: they are built, with the language's translators
rows:
  gold only: {overrides: [noise=mined, "pretrain.corpus={text:0.0,gold:1.0}"]}
  spell: {overrides: [noise=spell, &few_sets "noise.spell={aspell_mode:ultra,aspell_words:30000}"]}
  spell + round trip:
    overrides: [noise=paper, *few_sets, "noise.round_trip.path=${inputs.round_trip_sets}"]
  spell + morphology: {overrides: ["noise=[morphology,spell]", *few_sets]}
  spell + mined: {overrides: ["noise=[mined,spell]", *few_sets]}
  mined: {overrides: [noise=mined]}
  mined + morphology + light spell: {overrides: [noise=laptop, ~noise.letters]}
  mined + morphology + letters + light spell: {overrides: [noise=laptop]}
