defaults:
  - reranker: masked_lm  # for the rule `reranked`; the paper's is comet
  - _self_

rule: contrast     # or the paper's: top3, all, reranked
explain: en        # the language of the reasons: en, uk or ru

# For `contrast`. null: as in the calibration.
calibration: null  # a file that `run refit` wrote; null: the model folder's, if it has one
prior: null        # the share of errors among answers that are not the expected ones
error_above: null  # p_error from which the verdict is `error`; null: the prior
pass_below: null   # an alternative below this p_error needs no review
fail_above: null   # and neither does an error above this one
