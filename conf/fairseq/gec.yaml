# For fairseq-hydra-train --config-dir conf/fairseq --config-name gec task.data=DATA
hydra:
  job:
    chdir: false  # relative paths, user_dir among them, start where the command is run
common:
  user_dir: fairseq_gec
  log_format: simple
task:
  _name: gec
  data: ???
model:
  _name: gec_edits_small
criterion:
  _name: edit_weighted_cross_entropy
optimizer:
  _name: muon
lr_scheduler:
  _name: inverse_sqrt
  warmup_updates: 100
optimization:
  lr: [0.003]
  max_update: 5000
dataset:
  max_tokens: 3000
checkpoint:
  best_checkpoint_metric: f05
