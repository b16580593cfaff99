# @package _global_
# uk_large without adapters: XLM-R's upper layers are tuned whole, and stored.
defaults:
  - uk_large
  - _self_

output: runs/uk_large_full
model:
  adapter_rank: 0
