# @package _global_
# Fine-tunes a trained model on gold pairs: yours, with gold.path=FILE.
output: runs/adapt
start: uk
seeds: [1]
tokens_per_device: 3000
text:
  path: null
pretrain:
  updates: 0
finetune:
  corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0}
  updates: 170  # one pass over 30,000 sentences; less gold needs fewer
  tokens_per_update: 6000
  checkpoint_every: 20
  options: {lr: 0.0007, warmup_updates: 10, dropout: 0.2}
