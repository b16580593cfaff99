_target_: fairseq_gec.assessment.rerankers.comet.Comet
model: Unbabel/wmt22-comet-da  # or a .ckpt file
command: comet-score
gpus: 0
