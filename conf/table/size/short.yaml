# @package _global_
# A tiny model for 600 updates: 400 on the noise alone, then 200 on the gold alone.
overrides:
  - model=edits_tiny
  - subwords.size=2000
  - spelling_words=0
  - pretrain.corpus={shards:1,text:0.09,noised_gold:0.0,gold:0.0}
  - pretrain.updates=400
  - pretrain.tokens_per_update=2000
  - pretrain.options={lr:0.005,end_learning_rate:0.002}
  - finetune.corpus={shards:1,text:0.0,noised_gold:0.0,gold:1.0}
  - finetune.updates=200
  - finetune.tokens_per_update=2000
  - finetune.checkpoint_every=200
  - finetune.keep=last
  - finetune.options.lr=0.002
