# @package _global_
# Fine-tunes a trained model on gold pairs: yours, with gold.path=FILE.
output: runs/adapt
start: uk
adaptation: true
seeds: [1]
tokens_per_device: 500  # a batch has one length, so large ones would hold all of a small gold
text:
  path: null
gold:
  held_out: 0.15
  most_held_out: 1000
pretrain:
  updates: 0
finetune:
  corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0}
  updates: null  # as many as the gold and the replayed sentences fill
  tokens_per_update: 1500
  checkpoint_every: 200
  keep: last  # a small held-out slice would choose by chance
  options: {lr: 0.0007, warmup_updates: 10, dropout: 0.1, disable_validation: true}
