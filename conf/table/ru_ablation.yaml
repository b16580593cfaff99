defaults:
  - size: short
  - _self_

title: Sources of noise for Russian, at an equal number of updates
output: runs/ru_ablation
recipe: ru_laptop
rows:
  gold only: {overrides: [noise=mined, "pretrain.corpus={text:0.0,gold:1.0}"]}
  spell: {overrides: [noise=spell, "noise.spell={aspell_mode:ultra,aspell_words:30000}"]}
  mined: {overrides: [noise=mined]}
  mined + morphology + light spell:
    overrides: [noise=laptop, &rate noise.morphology.rate=0.025, ~noise.letters]
  mined + morphology + letters + light spell: {overrides: [noise=laptop, *rate]}
