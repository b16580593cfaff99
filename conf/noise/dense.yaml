# Far more errors than writers make: a model learns only where there is something to decide.
defaults:
  - laptop
  - _self_

mined: {boost: 3.5, spread: 0.7}
morphology: {rate: 0.045}
