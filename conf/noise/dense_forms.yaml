# For `assess`, whose model must have seen many wrong forms.
defaults:
  - dense
  - _self_

morphology: {rate: 0.06}
