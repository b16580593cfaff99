# @package _global_
# Fine-tunes a trained model on gold pairs: yours, with gold.path=FILE.
output: runs/adapt
start: uk
seeds: [1]
text:
  path: null
pretrain:
  updates: 0
finetune:
  corpus: {shards: 1, text: 0.0, noised_gold: 0.0, gold: 1.0}
  updates: 300
  checkpoint_every: 50
  options: {lr: 0.0005, dropout: 0.1}
